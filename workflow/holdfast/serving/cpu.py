"""What this machine's processor and memory allow."""

import os
import platform
import re
from contextlib import suppress
from pathlib import Path

import psutil

from holdfast.config.schema import Engine, Model
from holdfast.serving.sizes import weights_gb

CPUINFO = Path("/proc/cpuinfo")
_BFLOAT16_FLAGS = {"avx512_bf16", "amx_bf16", "bf16"}
# vLLM's processes, and a batch's activations.
_ENGINE_GB = 3
# The engine keeps a second copy of tied embeddings, and some of the memory in which it repacked the weights.
_HELD_PER_GB_OF_WEIGHTS = 1.2


def _field(name: str) -> str:
    found = re.search(rf"(?m)^(?:{name})\s*: (.*)", CPUINFO.read_text()) if CPUINFO.exists() else None
    return found[1] if found else ""


def fastest_dtype() -> str:
    """A processor that has to emulate bfloat16 is several times slower in it than in float32."""
    return "bfloat16" if _BFLOAT16_FLAGS & set(_field("flags|Features").split()) else "float32"


def description() -> str:
    return f"{os.cpu_count()} cores of {_field('model name') or platform.machine()}, no GPU"


def free_memory_gb() -> float:
    """In a container or a cluster job, the limit of its control group may be lower than the machine's."""
    free = psutil.virtual_memory().available
    with suppress(OSError, ValueError, TypeError):
        group = Path("/sys/fs/cgroup", Path("/proc/self/cgroup").read_text().rpartition("::/")[2].strip())
        for folder in (group, *group.parents[:-3]):
            if (limit := (folder / "memory.max").read_text().strip()) != "max":
                held = dict(line.split() for line in (folder / "memory.stat").read_text().splitlines())["anon"]
                free = min(free, int(limit) - int(held))
    return free / 1e9


def memory_problem(model: Model, dtype: str, engine: Engine) -> str | None:
    weights = (weights_gb(model) or 0) * (2 if dtype == "float32" else 1)
    needed = weights * _HELD_PER_GB_OF_WEIGHTS + engine.cpu_cache_gb + _ENGINE_GB
    if needed <= (free := free_memory_gb()):
        return None
    return (
        f"needs about {needed:.0f} GB of memory on the CPU in {dtype}, and {free:.1f} GB is free. Close other "
        f"programs, lower engine.cpu_cache_gb from {engine.cpu_cache_gb}, or choose a smaller model."
    )
