"""Both papers on eight simulated GPUs, with downloads, start-up and replies of very different lengths."""

import argparse
import asyncio
import json
import time

from benchmarks.node import node
from holdfast.serving.sizes import choose_width
from standin.hub import Hub
from standin.workspace import DEFAULTS

# One second of the simulation stands for so many.
COMPRESSION = 120
MODELS = {
    name: DEFAULTS.models[name]
    for study in DEFAULTS.groups["all"]
    for name in DEFAULTS.studies[study].models
    if not DEFAULTS.models[name].hosted
}
# Rough estimates, of 135 GPU-hours in all. The other models share the rest by size, four times over if they think.
GPU_HOURS = {
    "kimi-k2-thinking": 35,
    "deepseek-v3.1": 20,
    "qwen3-235b-a22b": 22,
    "qwen3-235b-a22b-thinking": 22,
    "qwen3-235b-a22b-instruct": 6,
    "mistral-large-3": 6,
}
OTHER_GPU_HOURS = 24
# A thirtieth of the papers' items. The batch is as much smaller, so that the last replies weigh the same.
ITEMS, SLOTS = {"medqa": 42, "mmlu": 27, "vqa": 14}, 16
REPLIES = {False: 1120, True: 1400}


class SlowHub(Hub):
    """All downloads share one line."""

    def __init__(self, gigabytes_a_second):
        super().__init__()
        self._speed, self._active = gigabytes_a_second * COMPRESSION, 0

    async def model_file(self, request):
        repository = "{org}/{name}".format(**request.match_info)
        left = next((model.disk_gb for model in MODELS.values() if model.id == repository), 0)
        response = await super().model_file(request)
        if request.method != "GET":
            return response
        self._active += 1
        while left > 0:
            start = time.monotonic()
            await asyncio.sleep(0.01)
            left -= self._speed * (time.monotonic() - start) / self._active
        self._active -= 1
        return response


def width(model):
    return choose_width(model, DEFAULTS.gpu_memory_gb, 8)


def seconds_to_start(model):
    """Three minutes, and the weights read at 1 GB a second."""
    return (180 + model.disk_gb) / COMPRESSION


def seconds_a_reply():
    shares = {name: m.size * (4 if m.thinking else 1) for name, m in MODELS.items() if name not in GPU_HOURS}
    hours = GPU_HOURS | {name: OTHER_GPU_HOURS * share / sum(shares.values()) for name, share in shares.items()}
    return {m.id: 3600 * hours[name] / width(m) / REPLIES[m.vision] / COMPRESSION for name, m in MODELS.items()}


def main(speed):
    pace, by_id = seconds_a_reply(), {model.id: model for model in MODELS.values()}
    with node("schedule", SlowHub(speed), **ITEMS) as work:
        work.env["HF_HUB_DOWNLOAD_TIMEOUT"] = "600"
        work.env["STANDIN_SECONDS"] = json.dumps({id: seconds_to_start(model) for id, model in by_id.items()})
        work.env["STANDIN_PACE"] = json.dumps({id: [seconds, SLOTS] for id, seconds in pace.items()})
        start = time.time()
        work.run("--resources", "gpu=8", cores="all")
        whole, servers = time.time() - start, work.events("stop")
        first, last = min(each["time"] for each in work.events("start")), max(each["time"] for each in servers)
    # No GPU is ever idle, every batch is full to its end, and no download is waited for.
    bound = sum(
        width(model) * (seconds_to_start(model) + server["work"] * pace[model.id]) / 8
        for server in servers
        for model in [by_id[server["model"]]]
    )
    print(f"Lower bound {bound:.0f} s, which stands for {bound * COMPRESSION / 3600:.1f} hours.")
    print(f"The first server starts after {first - start:.0f} s.")
    print(f"The last one stops after {last - start:.0f} s ({(last - start) / bound - 1:+.1%}).")
    print(f"Both reports are done after {whole:.0f} s ({whole / bound - 1:+.1%}).")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--speed", type=float, default=0.5, help="of downloads, in GB a second")
    main(parser.parse_args().speed)
