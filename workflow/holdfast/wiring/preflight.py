"""Lists everything that would fail later, each with its remedy, before anything is downloaded or installed."""

import shutil
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path

from msgspec.structs import replace

from holdfast.config.schema import Model
from holdfast.errors import HoldfastError
from holdfast.home import cache_folder
from holdfast.inference.keys import api_key, check_provider, has_hub_token
from holdfast.running.job import NO_SCAN
from holdfast.serving import cpu, engine, node, sizes, weights
from holdfast.wiring.pending import Pending, Rehearsal
from holdfast.wiring.schedule import Schedule

_TOO_LARGE = "Use larger cards, or an endpoint."


class Preflight:
    def __init__(self, schedule: Schedule, jobs: list[Pending]) -> None:
        self.schedule, self.lookup, self.config = schedule, schedule.lookup, schedule.config
        self.jobs, self.asking = jobs, [job for job in jobs if job.asks_model]
        self.has_images = cache(self._has_images)
        self.sized = cache(self._sized)

    def problems(self) -> dict[str, set[str]]:
        """Each problem, with the models that have it. One of the machine, or of a data file, has none."""
        found: dict[str, set[str]] = {
            f"{job.wildcards.dataset}: the file {file} does not exist.": set()
            for job in self.jobs
            if job.rule == "prepare_items"
            and (file := self.lookup.local_file(job.wildcards.dataset))
            and not Path(file).exists()
        }
        rehearsal = Rehearsal(self.jobs)
        with rehearsal:
            for job in self.asking:
                # A job that the store can answer needs no GPU, token or key.
                if (of_job := list(self._of_job(job))) and rehearsal.has_work(job):
                    for problem, models in of_job:
                        found.setdefault(problem, set()).update(models)
            if any(self._of_disk(self.asking)):
                found |= {problem: set() for problem in self._of_disk([*filter(rehearsal.has_work, self.asking)])}
        return found

    def _of_job(self, job: Pending) -> Iterator[tuple[str, list[str]]]:
        design, name = self.lookup.design(job.wildcards), job.wildcards.model
        model, served = design.models[name], self.lookup.served(job.wildcards)
        for each in design.partners if model.imported else (name, *design.partners):
            yield from ((problem, [each]) for problem in self._of_model(each, job.step.arguments["store"]))
        if any(each.needs_gpu for each in served.values()):
            yield from ((problem, []) for problem in self._of_node)
            yield from ((problem, [name]) for problem in self._of_gpus(list(served)))
        shows_document = any(condition.document and not condition.if_vision for condition in design.conditions)
        if not model.vision and (shows_document or any(map(self.has_images, design.datasets))):
            yield f"the study {design.name} shows images, and the model does not have 'vision: true'.", [name]
        arguments = job.step.arguments
        if (
            Path(arguments["transcript"]).exists()
            and not model.imported
            and _is_foreign(arguments["store"], design.name)
        ):
            problem = f"{arguments['transcript']} was not made here, and this run would overwrite it and ask anew."
            yield f"{problem} Put it in a pack for `holdfast review`, bring its store/ too, or delete it.", [name]
        for dataset in design.datasets if design.study.needs_scans else ():
            if self.has_images(dataset) is False:
                yield f"{design.name}: the items of {dataset} {NO_SCAN}", []
        for option in {option for c in design.conditions for option in c.template_options} - {*model.template_options}:
            yield f"the study {design.name} switches '{option}', which is not among its template_options.", [name]

    def _of_model(self, name: str, store: str) -> Iterator[str]:
        model, python = self.config.models[name], self.config.engine.python
        try:
            check_provider(model)
            api_key(model)
        except HoldfastError as error:
            yield str(error)
        if self.config.max_cost and not model.is_local and not model.price and (model.hosted or model.provider):
            yield "max_cost cannot count it without a price. Give it `price: {input: ..., output: ...}`."
        if not model.is_local:
            return
        if python and not shutil.which(python):
            yield f"engine.python is {python}, which is not a program."
        if not python and not engine.can_be_installed():
            yield engine.UNSUPPORTED
        pin = weights.pin_file(store, model.id, model.revision)
        if model.gated and not has_hub_token() and not weights.is_downloaded(pin):
            yield "gated on Hugging Face. Accept the licence there, and set HF_TOKEN."
        if not model.needs_gpu and not self.schedule.invocation.on_cluster:
            dtype = cpu.fastest_dtype() if model.dtype == "auto" else model.dtype
            yield from filter(None, [cpu.memory_problem(self.sized(name), dtype, self.config.engine)])

    @cached_property
    def _of_node(self) -> list[str]:
        return list(node.problems(self.schedule.devices, self.config.engine)) if self.schedule.devices else []

    def _of_gpus(self, names: list[str]) -> Iterator[str]:
        schedule, card_gb, needed = self.schedule, self.schedule.card_gb, 0
        if not schedule.invocation.on_cluster and not schedule.devices:
            yield (
                "no GPU was found. `make demo` runs both studies on a CPU; `gpus: 0` does so for a small model. "
                "If there is one, `nvidia-smi` must list it."
            )
            return
        for name in (name for name in names if self.config.models[name].needs_gpu):
            model, entry = self.sized(name), self.config.models[name]
            fewest, size = sizes.narrowest(model, card_gb), f"its {sizes.weights_gb(model) or 0:.0f} GB of weights"
            cards = f"GPU(s) of {card_gb * 1e9 / 2**30:.0f} GiB"
            if model.gpus and sizes.contexts_held(model, model.gpus, card_gb) < 1:
                remedy = f"Set gpus: {fewest}, or remove that key." if fewest else _TOO_LARGE
                yield f"{size} and its context do not fit on {model.gpus} {cards}. {remedy}"
            elif not model.gpus and not fewest:
                yield f"{size} and its context do not fit on {sizes.WIDTHS[-1]} {cards}. {_TOO_LARGE}"
            elif fewest and not sizes.weights_gb(entry) and schedule.width(entry) < fewest:
                yield f"{size} need {fewest} {cards}. Set disk_gb: {model.disk_gb:.0f}, so that it is given them."
            needed += model.gpus or fewest or 0
        if len(names) > 1:
            needed = max(needed, sum(schedule.width(self.config.models[name]) for name in names))
        if (limit := schedule.invocation.gpu_limit) is not None and needed > limit:
            yield f"needs {needed} GPU(s), and the limit is --resources gpu={limit}. Raise it."
        if schedule.devices and needed > len(schedule.devices):
            yield f"needs {needed} GPUs, and {len(schedule.devices)} are visible. Use a larger node, or an endpoint."
        elif schedule.devices and needed > len(schedule.devices) - len(schedule.occupied):
            yield f"needs {needed} GPU(s), and {self.occupation()} Stop it, or wait for it: `nvidia-smi` names it."

    def occupation(self) -> str:
        used = ", ".join(f"{device.token} ({device.used_gb:.0f} GB)" for device in self.schedule.occupied)
        return f"another program is using GPU {used}."

    def _of_disk(self, jobs: list[Pending]) -> Iterator[str]:
        names = {name for job in jobs for name in self.lookup.served(job.wildcards)}
        hub = {model.id: model for model in map(self.sized, names) if not Path(model.id).is_dir()}
        missing = [max(0, (sizes.weights_gb(model) or 0) - weights.cached_gb(id)) for id, model in hub.items()]
        limit = self.config.max_weights_gb if self.schedule.owners else None
        of_weights = min(sum(missing), max([limit, *missing])) if limit else sum(missing)
        builds = set() if self.config.engine.python else {self.config.models[name].build for name in names}
        of_engines = sum(engine.DISK_GB[build] for build in builds if not engine.is_installed(build))
        if of_engines > (free := _free_gb(cache_folder())):
            yield f"vLLM needs {of_engines} GB in {cache_folder()}, and {free:.0f} GB is free. Set XDG_CACHE_HOME."
        if not of_weights:
            return
        folder = weights.hub_cache()
        is_same_disk = _existing(folder).stat().st_dev == _existing(cache_folder()).stat().st_dev
        if of_weights > (free := max(0, _free_gb(folder) - of_engines * is_same_disk)):
            in_turn = (
                f", or set max_weights_gb: {max(max(missing), 0.9 * free):.0f} to delete each model's weights after use"
            )
            remedy = "Set HF_HOME to a larger disk" + (
                in_turn if max(missing) < free else ", or leave out large models"
            )
            yield f"the weights need {of_weights:,.1f} GB of disk in {folder}, and {free:,.1f} GB is free. {remedy}."

    def _sized(self, name: str) -> Model:
        model = self.config.models[name]
        return (
            model
            if sizes.weights_gb(model)
            else replace(model, disk_gb=weights.size_on_hub_gb(model.id, model.revision))
        )

    def _has_images(self, dataset: str) -> bool | None:
        from holdfast.datasets.user_file import has_images

        entry = self.config.datasets[dataset]
        if entry.of_dialogues:
            return False
        return has_images(Path(entry.path), entry) if entry.path else entry.builtin in ("vqa_rad", "demo_scans")


def _is_foreign(store: str, study: str) -> bool:
    """Whether nothing shows that this study has ever run in this folder."""
    has_run = any(Path("resources/settings").glob(f"run_model/{study}/**/used"))
    return not has_run and not any(Path(store).glob(f"replies/*/*+{study}.jsonl"))


def _existing(path: Path) -> Path:
    return next(folder for folder in (path.absolute(), *path.absolute().parents) if folder.exists())


def _free_gb(path: Path) -> float:
    return shutil.disk_usage(_existing(path)).free / 1e9
