"""The inputs and settings of the jobs that lead up to transcripts."""

import re
from pathlib import Path
from typing import Any

from holdfast.config.design import Design, overlay
from holdfast.config.schema import Config
from holdfast.files import digest, file_digest
from holdfast.home import ROOT
from holdfast.wiring import paths
from holdfast.wiring.settings import last_change, ledger, settings

Inputs = dict[str, Any]
ALL_CORES = 4096
# Above any model's, for the quick jobs that a model waits for.
FIRST = 10**9


def one_of(names: Any) -> str:
    """A wildcard constraint."""
    return "|".join(map(re.escape, names)) or "(?!)"


class Generation:
    """Each public method that is named after a rule returns that rule's inputs."""

    def __init__(self, config: Config, designs: dict[str, Design]) -> None:
        self.config, self.designs = config, designs
        models = config.models
        self.endpoints = one_of(name for name in models if models[name].endpoint)
        self.sharded = one_of(name for name in models if models[name].shards > 1)
        self.whole = one_of(name for name in models if models[name].shards == 1 and not models[name].endpoint)

    def local_file(self, dataset: str) -> str | None:
        entry = self.config.datasets[dataset]
        if entry.local and self.config.data_dir:
            return str(Path(self.config.data_dir, entry.local))
        return entry.path

    def download(self, dataset: str) -> str | None:
        hub = self.config.datasets[dataset].hub
        if not hub or self.local_file(dataset):
            return None
        return paths.DOWNLOAD.format(dataset=dataset, suffix=Path(hub.file).suffix[1:])

    def retrieve_dataset(self, dataset: str, suffix: str) -> Inputs:
        entry = self.config.datasets[dataset]
        arguments = {"hub": entry.hub, "local": entry.local, "output": self.download(dataset)}
        return {"settings": settings(f"retrieve_dataset/{dataset}", "holdfast.datasets.retrieve_dataset", arguments)}

    def prepare_items(self, dataset: str) -> Inputs:
        job, entry, download = (
            f"prepare_items/{dataset}",
            self.config.datasets[dataset],
            self.download(dataset),
        )
        arguments = {
            "dataset": {
                "builtin": entry.builtin,
                "hub": entry.hub,
                "sample": entry.sample,
                "seed": entry.seed,
            },
            "file": download or self.local_file(dataset),
            "downloaded": bool(download),
            "ledger": ledger(job),
            "images": paths.SCANS.format(dataset=dataset),
            "output": paths.ITEMS.format(dataset=dataset),
        }
        state = None if download else last_change(job)
        return {
            "settings": settings(job, "holdfast.datasets.prepare_items", arguments, state=state),
            "download": download or [],
        }

    def render_document(self, document: str, dataset: str) -> Inputs:
        arguments = {
            "document": self.config.documents[document],
            "items": paths.ITEMS.format(dataset=dataset),
            "images": paths.DOCUMENT_IMAGES.format(document=document, dataset=dataset),
            "output": paths.DOCUMENT_INDEX.format(document=document, dataset=dataset),
        }
        job = f"render_document/{document}/{dataset}"
        return {
            "settings": settings(job, "holdfast.documents.render_document", arguments),
            "questions": arguments["items"],
        }

    def build_engine(self, build: str) -> Inputs:
        python = self.config.engine.python
        arguments = {
            "build": build,
            "python": python,
            "lock": None if python else file_digest(ROOT / f"envs/vllm-{build}.txt"),
            "used": f"{paths.STORE}/engines",
            "output": paths.ENGINE.format(build=build),
        }
        # An upgrade of the user's own vLLM must not pass for the version that made the stored replies.
        installed = sorted(p.name for p in Path(python).parent.parent.glob("lib/*/*/vllm*-info")) if python else None
        return {"settings": settings(f"build_engine/{build}", "holdfast.inference.engine", arguments, state=installed)}

    def retrieve_weights(self, model: str) -> Inputs:
        job, entry = f"retrieve_weights/{model}", self.config.models[model]
        arguments = {
            "id": entry.id,
            "revision": entry.revision,
            "pin": self.pin(model),
            "ledger": ledger(job),
            "output": paths.WEIGHTS.format(model=model),
        }
        return {"settings": settings(job, "holdfast.inference.weights", arguments, state=last_change(job))}

    def pin(self, model: str) -> str:
        entry = self.config.models[model]
        return f"{paths.STORE}/revisions/{Path(entry.id).name}-{digest(entry.id, entry.revision)[:8]}.json"

    def run_model(self, study: str, model: str, shard: str | None = None) -> Inputs:
        design, entry = self.designs[study], self.config.models[model]
        data: dict[str, Any] = {
            dataset: {
                "items": _prepared(paths.ITEMS, paths.SCANS, dataset=dataset),
                "sample": design.sample(model, dataset),
                "documents": {
                    name: _prepared(paths.DOCUMENT_INDEX, paths.DOCUMENT_IMAGES, document=name, dataset=dataset)
                    for name in design.documents
                },
            }
            for dataset in design.datasets
        }
        engine = None if entry.endpoint else paths.ENGINE.format(build=entry.build)
        weights = None if entry.endpoint else paths.WEIGHTS.format(model=model)
        job = {
            "study": study,
            "protocol": design.study.protocol,
            "seed": design.study.seed,
            "conditions": design.conditions,
            "questions": design.questions,
            "name": model,
            "model": entry,
            "sampling": overlay(design.sampling, entry.sampling, design.study.sampling),
            "data": data,
            "shard": int(shard or 1),
            "engine": None if entry.endpoint else self.config.engine,
            "engine_receipt": engine,
            "weights_receipt": weights,
            "store": f"{paths.STORE}/replies",
            "media": paths.RESOURCES,
            "server_log": paths.SERVER_LOG.format(study=study, model=model, shard=shard or 1),
            "output": (paths.SHARD if shard else paths.TRANSCRIPT).format(study=study, model=model, shard=shard),
        }
        parts = [part for each in data.values() for part in (each["items"], *each["documents"].values())]
        return {
            "settings": settings(
                f"{study}/run_model/{model}/{shard or 1}", "holdfast.protocols.run_model", {"job": job}
            ),
            "data": [path for part in parts for path in part.values()],
            "receipts": [path for path in (engine, weights) if path],
        }

    def merge_shards(self, study: str, model: str) -> Inputs:
        numbers = range(1, self.config.models[model].shards + 1)
        shards = [paths.SHARD.format(study=study, model=model, shard=number) for number in numbers]
        arguments = {"shards": shards, "output": paths.TRANSCRIPT.format(study=study, model=model)}
        job = f"{study}/merge_shards/{model}"
        return {"settings": settings(job, "holdfast.protocols.merge_shards", arguments), "shards": shards}

    def gpus(self, model: str) -> int:
        return self.config.models[model].gpus_needed

    def gpu_model(self, model: str) -> str | None:
        return (self.config.gpu_model or None) if self.gpus(model) else None

    def threads(self, model: str) -> int:
        """A CPU engine takes the machine. Any other counts no core, so that it never waits behind a download."""
        entry = self.config.models[model]
        return 0 if entry.endpoint or entry.gpus else ALL_CORES

    def priority(self, model: str) -> int:
        """Wide jobs first, then long ones, so that the short ones fill the gaps at the end."""
        entry = self.config.models[model]
        return 1 + 10**6 * entry.gpus_needed + int(100 * (entry.size or 1) / entry.shards * (1 + entry.thinking))


def _prepared(index: str, images: str, **names: str) -> dict[str, str]:
    return {"index": index.format(**names), "images": images.format(**names)}
