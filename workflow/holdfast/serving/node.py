"""What a GPU node needs before vLLM can start on it. Each problem comes with its remedy."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from holdfast.config.schema import Engine
from holdfast.serving.gpus import Device

# The pinned PyTorch is built for CUDA 13.
OLDEST_DRIVER = 580
_INCLUDE = "import sysconfig; print(sysconfig.get_path('include', 'posix_prefix'))"


def problems(devices: list[Device], engine: Engine) -> Iterator[str]:
    driver = next((device.driver for device in devices if device.driver), "")
    major = driver.partition(".")[0]
    # One's own vLLM may be built for an older CUDA, and NVIDIA's compatibility package stands in for a newer driver.
    exempt = engine.python or "compat" in os.environ.get("LD_LIBRARY_PATH", "")
    if major.isdigit() and int(major) < OLDEST_DRIVER and not exempt:
        yield (
            f"the NVIDIA driver is {driver}, and the pinned vLLM needs {OLDEST_DRIVER} or later. Upgrade it, put "
            "NVIDIA's cuda-compat-13-0 on LD_LIBRARY_PATH, or set engine.python to a vLLM built for this driver."
        )
    compilers = [os.environ["CC"]] if os.environ.get("CC") else ["gcc", "clang"]
    if not any(map(shutil.which, compilers)):
        yield (
            f"there is no C compiler ({' or '.join(compilers)}), which Triton needs. Install gcc, as with "
            "`apt install build-essential`, or set CC to one."
        )
    if (include := _include_folder(engine.python or sys.executable)) and not (include / "Python.h").exists():
        yield (
            f"{include / 'Python.h'} is missing, which Triton needs. Install Python's headers, as with "
            "`apt install python3-dev`."
        )


def _include_folder(python: str) -> Path | None:
    if not shutil.which(python):
        return None
    printed = subprocess.run([python, "-c", _INCLUDE], capture_output=True, text=True).stdout.strip()
    return Path(printed) if Path(printed).is_absolute() else None
