"""Describes the machine that served a model, for the manifest."""

import os
import platform
import re
from collections import Counter
from pathlib import Path


def describe_host(gpus: list[str]) -> str:
    if gpus:
        return ", ".join(f"{count} x {name}" for name, count in Counter(gpus).items())
    cpuinfo = Path("/proc/cpuinfo")
    name = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    return f"{os.cpu_count()} cores of {name[1] if name else platform.machine()}, no GPU"
