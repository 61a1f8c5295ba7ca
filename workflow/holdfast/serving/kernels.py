"""vLLM compiles some kernels with nvcc as it starts. They are used only where a trial shows that they build."""

import logging
import os
import platform
import shutil
import subprocess
from pathlib import Path

from holdfast.files import digest, locked, read_json, write_json
from holdfast.home import cache_folder
from holdfast.serving.engine import environment
from holdfast.serving.gpus import Device

log = logging.getLogger(__name__)

_TRIAL = "from flashinfer.jit.sampling import gen_sampling_module; gen_sampling_module().build(verbose=False)"
_TRIAL_SECONDS = 1200
WITHOUT_NVCC = {
    "VLLM_ALLREDUCE_USE_FLASHINFER": "0",
    "VLLM_USE_DEEP_GEMM": "0",
    # With no nvcc there, vLLM takes FlashInfer to be absent, and uses the kernels in its own wheel.
    "CUDA_HOME": os.devnull,
}


def find_nvcc(python: str) -> str | None:
    """Where FlashInfer would look."""
    variables = environment(python)
    if home := variables.get("CUDA_HOME") or variables.get("CUDA_PATH"):
        return shutil.which(Path(home, "bin/nvcc"))
    return shutil.which("nvcc", path=variables["PATH"]) or shutil.which("/usr/local/cuda/bin/nvcc")


def can_compile(python: str, device: Device) -> bool:
    """The trial is made once for each node, engine and toolkit."""
    if not (nvcc := find_nvcc(python)):
        return False
    toolkit = str(nvcc), Path(nvcc).stat().st_mtime_ns
    receipt = cache_folder() / "nodes" / f"nvcc-{digest(platform.node(), python, toolkit, device.name)}.json"
    with locked(receipt.with_suffix(".lock")):
        if not receipt.exists():
            log.info("Trying whether %s builds vLLM's optional kernels. This takes minutes, once.", nvcc)
            write_json(receipt, _trial(python, device))
    return bool(read_json(receipt)["builds"])


def _trial(python: str, device: Device) -> dict[str, object]:
    variables = environment(python) | {"CUDA_DEVICE_ORDER": "PCI_BUS_ID", "CUDA_VISIBLE_DEVICES": device.token}
    try:
        trial = subprocess.run(
            [python, "-c", _TRIAL], env=variables, capture_output=True, errors="replace", timeout=_TRIAL_SECONDS
        )
    except subprocess.TimeoutExpired:
        return {"builds": False, "output": "timed out"}
    return {"builds": trial.returncode == 0, "output": trial.stderr[-4000:]}
