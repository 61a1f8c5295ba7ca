"""Builds vLLM's own pinned environment. vLLM is run from there, and never imported."""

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
from holdfast.files import file_digest, locked, write_json
from holdfast.home import ROOT, cache_folder

log = logging.getLogger(__name__)

# The environment, and the copy that the installer keeps.
DISK_GB = {"cpu": 7, "cuda": 12}
UNSUPPORTED = "the pinned vLLM is for Linux on x86-64. Set engine.python to a Python that has vLLM."


class EngineReceipt(Struct):
    build: str
    version: str
    # The lock file's hash. The user's own vLLM has none.
    lock: str | None


def run(build: str, python: str | None, store: str, receipt: str) -> None:
    """The store marks an engine that was built here once. If it has since been deleted, the next miss rebuilds it."""
    found = describe(build, python)
    marker = Path(store, "engines", f"{build}-{found.lock}")
    if not python and not marker.exists():
        ensure_engine(build, python)
        write_json(marker, found)
    write_json(receipt, found)


def rehearse(build: str, python: str | None, receipt: str) -> bool:
    write_json(receipt, describe(build, python))
    return True


def describe(build: str, python: str | None) -> EngineReceipt:
    if not python:
        pinned = (ROOT / f"envs/vllm-{build}.in").read_text().split()[0]
        return EngineReceipt(build, pinned.partition("==")[2], file_digest(_lock_file(build)))
    command = [python, "-c", "import vllm; print(vllm.__version__)"]
    probe = subprocess.run(command, capture_output=True, text=True, env=environment(python))
    if probe.returncode:
        raise HoldfastError(f"engine.python: {python} cannot import vLLM:\n{probe.stderr[-1000:]}")
    return EngineReceipt(build, probe.stdout.split()[-1], None)


def can_be_installed() -> bool:
    return (sys.platform, platform.machine()) == ("linux", "x86_64")


def is_installed(build: str) -> bool:
    return (_folder(build) / "complete").exists() and (_folder(build) / "bin/python").exists()


def ensure_engine(build: str, python: str | None) -> str:
    """The interpreter that has vLLM, built first if need be."""
    if python:
        return python
    if not can_be_installed():
        raise HoldfastError(UNSUPPORTED)
    folder = _folder(build)
    python = str(folder / "bin/python")
    with locked(folder.with_name(f"{folder.name}.lock")):
        if not is_installed(build):
            log.info("Installing vLLM (%s build, about %d GB) in %s", build, DISK_GB[build], folder)
            shutil.rmtree(folder, ignore_errors=True)
            _uv("venv", "--python", sys.executable, str(folder))
            exactly = ["--no-deps", "--require-hashes", "-r", str(_lock_file(build))]
            _uv("pip", "install", "--python", python, "--compile-bytecode", *exactly)
            (folder / "complete").touch()
    return python


def _folder(build: str) -> Path:
    return cache_folder() / f"vllm-{build}-{file_digest(_lock_file(build))[:12]}-{sys.implementation.cache_tag}"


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
