"""How many servers the control studies start, on eight simulated GPUs."""

from benchmarks.node import node
from standin.workspace import DEFAULTS, jobs

if __name__ == "__main__":
    with node("starts", medqa=8, mmlu=6, vqa=8) as work:
        work.run("controls", "--resources", "gpu=8", cores="all")
        started = len(work.events("start"))
        assert not jobs(work.run("controls"))
    names = [name for study in DEFAULTS.groups["controls"] for name in DEFAULTS.studies[study].models]
    apart, together = (sum(DEFAULTS.models[name].shards for name in each) for each in (names, set(names)))
    print(f"{started} servers started, for {together} models and shards. One for each study too would be {apart}.")
