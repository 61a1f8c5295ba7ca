"""The default DAG on eight simulated GPUs, each server taking a time in proportion to its model's size."""

import json

from benchmarks.node import node, timed
from holdfast.serving.sizes import choose_width
from standin.workspace import DEFAULTS

SECONDS_PER_BILLION = 0.1


def width(model):
    return choose_width(model, DEFAULTS.gpu_memory_gb, 8)


if __name__ == "__main__":
    models = [DEFAULTS.models[name] for study in DEFAULTS.groups["all"] for name in DEFAULTS.studies[study].models]
    seconds = {m.id: SECONDS_PER_BILLION * m.size / m.shards for m in models if not m.hosted}
    bound = max(*seconds.values(), sum(seconds[m.id] * width(m) * m.shards for m in models if not m.hosted) / 8)
    with node("schedule", medqa=8, mmlu=6, vqa=8) as work:
        work.env["STANDIN_SECONDS"] = json.dumps(seconds)
        whole = timed(work)
        busy = max(event["time"] for event in work.events("stop")) - min(
            event["time"] for event in work.events("start")
        )
    print(f"Lower bound {bound:.0f} s. First server to last: {busy:.0f} s ({busy / bound - 1:+.0%}).")
    print(f"Whole command, to both reports: {whole:.0f} s ({whole / bound - 1:+.0%}).")
