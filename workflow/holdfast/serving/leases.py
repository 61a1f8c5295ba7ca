"""Leases GPUs through lock files, so that no two servers on a host share one."""

import asyncio
import fcntl
import logging
import os
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from holdfast.errors import HoldfastError
from holdfast.serving.gpus import Device, visible_devices

log = logging.getLogger(__name__)

# Not under TMPDIR, which differs between users and between cluster jobs.
LOCKS = Path("/tmp")
# How long a job waits for devices that other programs hold. Meanwhile Snakemake starts no other job in its place.
OCCUPIED_PATIENCE = 120
SUSPECT_SECONDS = 6 * 3600

# Each device, and the descriptor that holds it for as long as any process has that open.
Held = dict[Device, int]


async def acquire(count: int, avoid: Collection[str] = ()) -> Held:
    """All or nothing, so that two jobs never each hold part of what the other needs. `avoid` holds UUIDs."""
    deadline, announced = time.monotonic() + OCCUPIED_PATIENCE, False
    devices = candidates(count, avoid) if count else []
    while True:
        held = _lock_all(devices)
        occupied: list[Device] = []
        if len(held) >= count > 0:
            # Looked at under the lock, where memory in use can only be another program's.
            idle = {device.uuid for device in visible_devices() if not device.is_occupied}
            occupied = [device for device in held if device.uuid not in idle]
        chosen = [device for device in held if device not in occupied][:count]
        taken = {device: held.pop(device) for device in chosen} if len(chosen) == count else {}
        release(held)
        if len(taken) == count:
            return taken
        if len(devices) - len(occupied) >= count:
            deadline = time.monotonic() + OCCUPIED_PATIENCE
        elif time.monotonic() > deadline:
            names = ", ".join(device.token for device in occupied)
            raise HoldfastError(f"it needs {count} GPU(s), and other programs are using {names}.")
        if not announced:
            log.info("Waiting for %d free GPU(s).", count)
        announced = True
        await asyncio.sleep(1 if occupied else 0.1)


def candidates(count: int, avoid: Collection[str]) -> list[Device]:
    """A device on which a server lately failed to start is used only if there are too few others."""
    devices = [device for device in visible_devices() if device.uuid not in avoid]
    if len(devices) < count:
        raise HoldfastError(f"it needs {count} GPU(s), and {len(devices)} are visible.")
    trusted = [device for device in devices if not _is_suspect(device)]
    return trusted if len(trusted) >= count else devices


def has_others(count: int, avoid: Collection[str]) -> bool:
    """Whether enough devices are left that are idle, or busy with a server of ours."""
    others = [device for device in visible_devices() if device.uuid not in avoid]
    return len(others) - len(taken_by_others(others)) >= count


def taken_by_others(devices: list[Device]) -> list[Device]:
    """The devices that are in use, and not by holdfast."""
    held = _lock_all([device for device in devices if device.is_occupied])
    unleased = list(held)
    release(held)
    return unleased


def suspect(device: Device) -> None:
    with suppress(OSError):
        _path(device, f"{os.getuid()}.suspect").unlink(missing_ok=True)
        os.close(_open_lock(_path(device, f"{os.getuid()}.suspect")))


def release(held: Held) -> None:
    while held:
        os.close(held.popitem()[1])


def _is_suspect(device: Device) -> bool:
    marker = _path(device, f"{os.getuid()}.suspect")
    return marker.exists() and time.time() - marker.stat().st_mtime < SUSPECT_SECONDS


def _path(device: Device, suffix: str) -> Path:
    return LOCKS / f"holdfast-{device.uuid.replace('/', '-')}.{suffix}"


def _lock_all(devices: list[Device]) -> Held:
    """Those that nobody else has leased."""
    held = {}
    for device in devices:
        descriptor = _open_lock(_path(device, "lock"))
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            held[device] = descriptor
        except BlockingIOError:
            os.close(descriptor)
    return held


def _open_lock(path: Path) -> int:
    """Read-only, and created apart, because the file may belong to another user."""
    with suppress(FileExistsError):
        descriptor = os.open(path, os.O_RDONLY | os.O_CREAT | os.O_EXCL)
        os.fchmod(descriptor, 0o444)
        return descriptor
    return os.open(path, os.O_RDONLY | os.O_NOFOLLOW)
