"""The arguments and environment of a model's vLLM server."""

import json
import re
from pathlib import Path

from holdfast.config.schema import Engine, Model
from holdfast.files import read_json
from holdfast.home import cache_folder
from holdfast.serving.gpus import Device
from holdfast.serving.kernels import WITHOUT_NVCC

ENTRY = "vllm.entrypoints.launchers.api_server.entry"


def arguments(model: Model, width: int, weights: Path, socket: Path, media: Path) -> list[str]:
    options: dict[str, object] = {
        "model": weights,
        "served-model-name": model.id,
        "uds": socket,
        "dtype": model.dtype,
        "max-model-len": model.context,
        # Otherwise the checkpoint's own defaults fill in the sampling values that we do not send.
        "generation-config": "vllm",
        "enable-prefix-caching": True,
        "enable-prompt-tokens-details": True,
        "disable-uvicorn-access-log": True,
        "reasoning-parser": model.parser,
        "chat-template": model.chat_date and _dated_template(weights, model.chat_date),
        "trust-remote-code": model.remote_code,
        "allowed-local-media-path": model.vision and media,
        "limit-mm-per-prompt": '{"image": 2, "video": 0}' if model.vision else '{"image": 0, "video": 0}',
    }
    if width:
        options |= {"tensor-parallel-size": width, "decode-context-parallel-size": model.split_cache and width}
    else:
        options |= {
            # Compiling needs a C++ compiler, and minutes.
            "enforce-eager": True,
            # With chunked prefill, a request that has a seed can crash the CPU engine.
            "no-enable-chunked-prefill": True,
            "max-num-batched-tokens": model.context,
            "max-num-seqs": 256,
            # The cache has a fixed size here, so there is no memory to measure.
            "skip-mm-profiling": True,
            # The smallest that the CPU kernels take. The cache serves only whole blocks.
            "block-size": 32,
        }
    flags = [[f"--{name}"] if value is True else [f"--{name}", str(value)] for name, value in options.items() if value]
    return [word for flag in flags for word in flag] + model.server_args


def _dated_template(weights: Path, date: str) -> str:
    """The model's own chat template, with a fixed date where it asks for today's."""
    file, settings = weights / "chat_template.jinja", weights / "tokenizer_config.json"
    of_tokenizer = read_json(settings).get("chat_template", "") if settings.exists() else ""
    template = file.read_text(encoding="utf-8") if file.exists() else of_tokenizer
    return re.sub(r"strftime_now\([^()]*\)", lambda _: json.dumps(date), template)


def variables(engine: Engine, devices: list[Device], has_nvcc: bool) -> dict[str, str]:
    common = {
        "VLLM_NO_USAGE_STATS": "1",
        "DO_NOT_TRACK": "1",
        "HF_HUB_DISABLE_TELEMETRY": "1",
        # The engine's processes talk to each other on the loopback interface only.
        "VLLM_HOST_IP": "127.0.0.1",
        "GLOO_SOCKET_IFNAME": "lo",
        "NCCL_SOCKET_IFNAME": "lo",
        # gpt-oss would otherwise put today's date in every prompt.
        "VLLM_SYSTEM_START_DATE": "2026-01-01",
        "CUDA_DEVICE_ORDER": "PCI_BUS_ID",
        "CUDA_VISIBLE_DEVICES": ",".join(device.token for device in devices),
    }
    if devices:
        return common | {
            # It would be compiled at every start, and a request with a seed never uses it.
            "VLLM_USE_FLASHINFER_SAMPLER": "0",
            # vLLM does not write this cache atomically. A device is leased, so no two servers have the same one.
            "VLLM_CACHE_ROOT": str(cache_folder() / "compiled" / devices[0].uuid.replace("/", "-")),
            **({} if has_nvcc else WITHOUT_NVCC),
        }
    return common | {
        "VLLM_CPU_KVCACHE_SPACE": str(engine.cpu_cache_gb),
        "VLLM_CPU_NUM_OF_RESERVED_CPU": "0",
        # One process fewer to start, and none that spins while it waits for the worker.
        "VLLM_ENABLE_V1_MULTIPROCESSING": "0",
        # Keep freed tensors' memory, or every layer pays for its page faults again.
        "MALLOC_MMAP_THRESHOLD_": str(2**30),
        "MALLOC_TRIM_THRESHOLD_": str(2**32),
        "MALLOC_TOP_PAD_": str(2**28),
    }
