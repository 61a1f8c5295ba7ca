"""Finds the GPUs that we may use, and what state they are in."""

import os
import subprocess
from typing import NamedTuple

_FIELDS = ("index", "uuid", "name", "memory.total", "memory.used", "driver_version")
# vLLM exits unless 92% of a device is free, and its own start takes some of that.
_OCCUPIED_SHARE = 0.06


class Device(NamedTuple):
    # As CUDA_VISIBLE_DEVICES takes it. An index means different devices to different cluster jobs; a UUID does not.
    token: str
    uuid: str
    name: str
    # None where the driver does not tell.
    memory_gb: float | None = None
    used_gb: float | None = None
    driver: str | None = None

    @property
    def is_occupied(self) -> bool:
        return bool(self.memory_gb and self.used_gb and self.used_gb > _OCCUPIED_SHARE * self.memory_gb)


def visible_devices() -> list[Device]:
    command = ["nvidia-smi", f"--query-gpu={','.join(_FIELDS)}", "--format=csv,noheader,nounits"]
    try:
        # With one broken device it fails, and still lists the others.
        listing = subprocess.run(command, capture_output=True, text=True, timeout=120).stdout
    except (OSError, subprocess.TimeoutExpired):
        return []
    rows = (dict(zip(_FIELDS, map(str.strip, line.split(",")), strict=False)) for line in listing.splitlines())
    devices = [_device(row) for row in rows if row["index"].isdigit() and row.get("uuid", "").startswith("GPU-")]
    if (inherited := os.environ.get("CUDA_VISIBLE_DEVICES")) is None:
        return devices
    allowed = []
    for token in dict.fromkeys(map(str.strip, inherited.split(","))):
        matches = [d for d in devices if token == d.token or (token.startswith("GPU-") and d.uuid.startswith(token))]
        if token.startswith("MIG-"):
            matches = [Device(token, token, "MIG instance", driver=devices[0].driver if devices else None)]
        if not matches and not token.isdigit():
            # CUDA too ignores all that follows an invalid entry.
            break
        allowed += matches[:1]
    return allowed


def _device(row: dict[str, str]) -> Device:
    def gigabytes(field: str) -> float | None:
        mebibytes = row.get(field, "")
        return int(mebibytes) * 2**20 / 1e9 if mebibytes.isdigit() else None

    memory = gigabytes("memory.total"), gigabytes("memory.used")
    return Device(row["index"], row["uuid"], row.get("name", ""), *memory, row.get("driver_version"))
