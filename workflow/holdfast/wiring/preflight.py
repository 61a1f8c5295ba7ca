"""Lists everything that would fail later, before any GPU time is spent."""

import shutil
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from holdfast.errors import HoldfastError
from holdfast.step import call
from holdfast.wiring.generation import Generation
from holdfast.wiring.paths import STORE


class Pending(NamedTuple):
    """A job that Snakemake is about to run."""

    rule: str
    wildcards: dict[str, str]
    settings: str
    outputs: list[str]

    @property
    def asks_model(self) -> bool:
        return self.rule in ("run_model", "run_shard", "run_endpoint")


def preflight(generation: Generation, jobs: list[Pending], gpu_limit: int | None, cluster: bool) -> dict[str, set[str]]:
    """Each problem, with the models that have it. A missing data file has none."""
    checks = _Checks(generation, jobs, gpu_limit, cluster)
    problems: dict[str, set[str]] = {
        f"{dataset}: the file {file} does not exist.": set()
        for dataset in (job.wildcards["dataset"] for job in jobs if job.rule == "prepare_items")
        if (file := generation.local_file(dataset)) and not Path(file).is_file()
    }
    for job in jobs:
        if job.asks_model and (found := list(checks.problems(job))) and checks.has_work(job):
            for problem in found:
                problems.setdefault(problem, set()).add(job.wildcards["model"])
    return problems


class _Checks:
    """Heavy modules are imported where they are needed, so that a run with no model to ask starts quickly."""

    def __init__(self, generation: Generation, jobs: list[Pending], gpu_limit: int | None, cluster: bool) -> None:
        self.generation, self.config, self.jobs = generation, generation.config, jobs
        self.gpu_limit, self.cluster = gpu_limit, cluster
        self.has_images = cache(self._has_images)
        self.prepare = cache(call)

    def problems(self, job: Pending) -> Iterator[str]:
        from holdfast.inference.keys import api_key, has_hub_token
        from holdfast.inference.weights import is_downloaded

        design, model = (
            self.generation.designs[job.wildcards["study"]],
            self.config.models[job.wildcards["model"]],
        )
        if model.gpus_needed:
            if self.gpu_limit is not None and model.gpus > self.gpu_limit:
                yield f"needs {model.gpus} GPU(s), and the limit is --resources gpu={self.gpu_limit}."
            if not self.cluster and not _gpus():
                yield "no GPU was found. `make demo` runs both studies on a CPU; `gpus: 0` does so for a small model."
            elif not self.cluster and model.gpus > _gpus():
                yield f"needs {model.gpus} GPUs, and {_gpus()} are visible."
        if not model.endpoint and (python := self.config.engine.python) and not shutil.which(python):
            yield f"engine.python is {python}, which is not a program."
        if model.gated and not has_hub_token() and not is_downloaded(self.generation.pin(job.wildcards["model"])):
            yield "gated on Hugging Face. Accept the licence there, and set HF_TOKEN."
        try:
            api_key(model)
        except HoldfastError as error:
            yield str(error)
        if not model.vision and (design.documents or any(map(self.has_images, design.datasets))):
            yield f"the study {design.name} shows images, and the model does not have 'vision: true'."
        for option in {option for c in design.conditions for option in c.template_options} - set(
            model.template_options
        ):
            yield f"the study {design.name} switches '{option}', which is not among the model's template_options."

    def _has_images(self, dataset: str) -> bool:
        from holdfast.datasets.records import read_records

        entry = self.config.datasets[dataset]
        if not entry.path:
            return entry.builtin in ("vqa_rad", "demo_scans")
        try:
            return any(record.get("image") for _, record in read_records(Path(entry.path), ["question", "answer"]))
        except HoldfastError:
            # The file's own job reports this.
            return False

    def has_work(self, job: Pending) -> bool:
        """Whether the job needs its model. One that the store can answer needs no GPU, token or key."""
        name, design = job.wildcards["model"], self.generation.designs[job.wildcards["study"]]
        model = self.config.models[name]
        if not Path(STORE, "replies").exists() or not (model.endpoint or Path(self.generation.pin(name)).exists()):
            return True
        needed = {*design.datasets, *design.documents, name, *([] if model.endpoint else [model.build])}
        try:
            for rule in (
                "retrieve_dataset",
                "prepare_items",
                "render_document",
                "build_engine",
                "retrieve_weights",
            ):
                for earlier in self.jobs:
                    if earlier.rule == rule and {v for k, v in earlier.wildcards.items() if k != "suffix"} <= needed:
                        self.prepare(earlier.settings)
            return call(job.settings, "has_work")
        except (HoldfastError, OSError):
            return True


@cache
def _gpus() -> int:
    from holdfast.inference.gpus import visible_devices

    return len(visible_devices())
