"""Builds vLLM's own pinned environment. vLLM is run from there, and never imported."""

import fcntl
import logging
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

from msgspec import Struct
from uv import find_uv_bin

from holdfast.errors import HoldfastError
from holdfast.files import file_digest, write_json
from holdfast.home import ROOT

log = logging.getLogger(__name__)


class EngineReceipt(Struct):
    build: str
    version: str
    # The lock file's hash. The user's own vLLM has none.
    lock: str | None


def run(build: str, python: str | None, lock: str | None, used: str, output: str) -> None:
    """`used` marks an engine that was built here once. If it has since been deleted, the next miss rebuilds it."""
    receipt = describe(build, python)
    marker = Path(used, f"{build}-{lock}")
    if not python and not marker.exists():
        ensure_engine(build, python)
        write_json(marker, receipt)
    write_json(output, receipt)


def describe(build: str, python: str | None) -> EngineReceipt:
    if not python:
        pinned = (ROOT / f"envs/vllm-{build}.in").read_text().split()[0]
        return EngineReceipt(build, pinned.partition("==")[2], file_digest(_lock_file(build)))
    command = [python, "-c", "import vllm; print(vllm.__version__)"]
    probe = subprocess.run(command, capture_output=True, text=True, env=environment(python))
    if probe.returncode:
        raise HoldfastError(f"engine.python: {python} cannot import vLLM:\n{probe.stderr[-1000:]}")
    return EngineReceipt(build, probe.stdout.split()[-1], None)


def ensure_engine(build: str, python: str | None) -> str:
    """The interpreter that has vLLM, built first if need be."""
    if python:
        return python
    if (sys.platform, platform.machine()) != ("linux", "x86_64"):
        raise HoldfastError("The pinned vLLM is for Linux on x86-64. Set engine.python to a Python that has vLLM.")
    lock = _lock_file(build)
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "holdfast"
    folder = cache / f"vllm-{build}-{file_digest(lock)[:12]}-{sys.implementation.cache_tag}"
    python = str(folder / "bin/python")
    cache.mkdir(parents=True, exist_ok=True)
    with (cache / f"{folder.name}.lock").open("w") as guard:
        fcntl.flock(guard, fcntl.LOCK_EX)
        if not ((folder / "complete").exists() and Path(python).exists()):
            log.info("Installing vLLM (%s build, about 6 GB) in %s", build, folder)
            shutil.rmtree(folder, ignore_errors=True)
            _uv("venv", "--python", sys.executable, str(folder))
            _uv(
                "pip",
                "install",
                "--python",
                python,
                "--no-deps",
                "--require-hashes",
                "--compile-bytecode",
                "-r",
                str(lock),
            )
            (folder / "complete").touch()
    return python


def environment(python: str) -> dict[str, str]:
    """Ours, less what would leak our packages, or Snakemake's one thread, into the engine."""
    ours = ("PYTHONPATH", "VIRTUAL_ENV", "VLLM_API_KEY", "VECLIB_MAXIMUM_THREADS")
    kept = {name: value for name, value in os.environ.items() if name not in ours and not name.endswith("_NUM_THREADS")}
    return kept | {"PATH": os.pathsep.join([str(Path(python).parent), os.environ.get("PATH", "")])}


def _lock_file(build: str) -> Path:
    return ROOT / f"envs/vllm-{build}.txt"


def _uv(*arguments: str) -> None:
    result = subprocess.run([find_uv_bin(), "--quiet", *arguments], capture_output=True, text=True)
    if result.returncode:
        raise HoldfastError(f"vLLM could not be installed:\n{result.stderr[-2000:]}")
