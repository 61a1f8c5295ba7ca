"""The pinned CUDA build, as far as it goes without a device. `holdfast resources/engines/cuda.json -c1` installs it."""

import json
import subprocess
from pathlib import Path

import pytest

from holdfast.config.schema import Engine
from holdfast.serving import canary, launch, sizes
from holdfast.serving.engine import ensure_engine, environment, is_installed
from holdfast.serving.gpus import Device
from standin.workspace import DEFAULTS

pytestmark = pytest.mark.skipif(not is_installed("cuda"), reason="the CUDA build of vLLM is not installed")

EFFECTS = """
import json, os
from unittest.mock import patch
from vllm import envs
from vllm.platforms import current_platform
from vllm.utils import deep_gemm
from vllm.utils.flashinfer import has_flashinfer
from vllm.v1.sample.ops.topk_topp_sampler import flashinfer_sampler_supported

platform = type(current_platform)
with (
    patch.object(platform, "is_cuda", lambda *_: True),
    patch.object(platform, "support_deep_gemm", lambda *_: True),
    patch.object(deep_gemm, "has_deep_gemm", lambda: True),
):
    print(json.dumps({
        "unknown": [name for name in os.environ if name.startswith("VLLM_") and name not in envs.environment_variables],
        "sampler": flashinfer_sampler_supported(),
        "optional": [has_flashinfer(), deep_gemm.is_deep_gemm_supported(), envs.VLLM_ALLREDUCE_USE_FLASHINFER],
        "cache": envs.VLLM_CACHE_ROOT,
    }))
"""
PARSE = """
import json, sys
from vllm.platforms import current_platform

type(current_platform).device_type = "cuda"
from vllm.entrypoints.launchers.cli_args import make_arg_parser, validate_parsed_serve_args
from vllm.utils.argparse_utils import FlexibleArgumentParser

parser, found = make_arg_parser(FlexibleArgumentParser()), {}
for name, arguments in json.load(sys.stdin).items():
    validate_parsed_serve_args(parsed := parser.parse_args(arguments))
    found[name] = [parsed.tensor_parallel_size, parsed.decode_context_parallel_size]
print(json.dumps(found))
"""


def in_engine(code, variables, given=None):
    python = ensure_engine("cuda", None)
    done = subprocess.run(
        [python, "-c", code],
        input=json.dumps(given),
        env=environment(python) | variables,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr[-3000:]
    return json.loads(done.stdout.splitlines()[-1])


@pytest.mark.parametrize("has_nvcc", [False, True])
def test_every_variable_exists_and_has_its_effect(tmp_path, has_nvcc):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/nvcc").touch(0o755)
    variables = launch.variables(Engine(), [Device("0", "GPU-a", "H200")], has_nvcc)
    found = in_engine(EFFECTS, {"CUDA_HOME": str(tmp_path)} | variables)
    assert found.pop("cache").endswith("compiled/GPU-a")
    assert found == {"unknown": [], "sampler": False, "optional": [has_nvcc] * 3}


def test_every_flag_exists(tmp_path):
    models = {name: model for name, model in DEFAULTS.models.items() if model.needs_gpu} | {"canary": canary.HALVED}
    widths = {name: sizes.choose_width(model, DEFAULTS.gpu_memory_gb, 8) for name, model in models.items()}
    arguments = {name: launch.arguments(m, widths[name], tmp_path, Path("/s"), tmp_path) for name, m in models.items()}
    expected = {name: [width, width if name == "kimi-k2-thinking" else 1] for name, width in widths.items()}
    assert in_engine(PARSE, {}, arguments) == expected
