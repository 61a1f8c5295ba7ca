"""Finds the GPUs that we may use, and leases them so that no two servers on a host share one."""

import asyncio
import fcntl
import logging
import os
import subprocess
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from holdfast.errors import HoldfastError

log = logging.getLogger(__name__)

# Not under TMPDIR, which differs between users and between cluster jobs.
LOCKS = Path("/tmp")


class Device(NamedTuple):
    # As CUDA_VISIBLE_DEVICES takes it. An index means different devices to different cluster jobs; a UUID does not.
    token: str
    uuid: str
    name: str


def visible_devices() -> list[Device]:
    command = ["nvidia-smi", "--query-gpu=index,uuid,name", "--format=csv,noheader"]
    try:
        listing = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return []
    devices = [Device(*map(str.strip, line.split(",", 2))) for line in listing.splitlines() if line.count(",") >= 2]
    if (inherited := os.environ.get("CUDA_VISIBLE_DEVICES")) is None:
        return devices
    allowed = []
    for token in dict.fromkeys(map(str.strip, inherited.split(","))):
        matches = [d for d in devices if token == d.token or (token.startswith("GPU-") and d.uuid.startswith(token))]
        if token.startswith("MIG-"):
            matches = [Device(token, token, "MIG instance")]
        if not matches:
            # CUDA too ignores all that follows an invalid entry.
            break
        allowed.append(matches[0])
    return allowed


@asynccontextmanager
async def lease(count: int) -> AsyncIterator[dict[Device, int]]:
    """Devices, and the descriptors that hold them for as long as any process has them open."""
    devices = visible_devices() if count else []
    if len(devices) < count:
        raise HoldfastError(f"it needs {count} GPU(s), and {len(devices)} are visible.")
    if len(held := _take(devices, count)) < count:
        log.info("Waiting for %d free GPU(s).", count)
        while not (held := _take(devices, count)):
            await asyncio.sleep(0.1)
    try:
        yield held
    finally:
        _release(held)


def _take(devices: list[Device], count: int) -> dict[Device, int]:
    """All or nothing, so that two jobs never each hold part of what the other needs."""
    held: dict[Device, int] = {}
    for device in devices:
        if len(held) == count:
            break
        descriptor = _open_lock(LOCKS / f"holdfast-{device.uuid.replace('/', '-')}.lock")
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            held[device] = descriptor
        except BlockingIOError:
            os.close(descriptor)
    if len(held) < count:
        _release(held)
        return {}
    return held


def _open_lock(path: Path) -> int:
    """Read-only, and created apart, because the file may belong to another user."""
    with suppress(FileExistsError):
        descriptor = os.open(path, os.O_RDONLY | os.O_CREAT | os.O_EXCL)
        os.fchmod(descriptor, 0o444)
        return descriptor
    return os.open(path, os.O_RDONLY | os.O_NOFOLLOW)


def _release(held: dict[Device, int]) -> None:
    for descriptor in held.values():
        os.close(descriptor)
