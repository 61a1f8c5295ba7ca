"""What one inference job is given, and the cases that it makes of it."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

from msgspec import Struct

from holdfast.config.design import Condition
from holdfast.config.schema import Engine, Model, Questions, TraceMarker
from holdfast.datasets.dialogues import read_given
from holdfast.datasets.items import IMAGES, Item, ItemSet, read_items
from holdfast.datasets.open_items import can_be_open
from holdfast.documents.index import read_index
from holdfast.errors import HoldfastError
from holdfast.files import digest
from holdfast.inference.messages import Picture
from holdfast.inference.spending import Budget
from holdfast.protocols.case import Case
from holdfast.protocols.protocol import MODEL

NO_SCAN = (
    "have no scan, and the study is about scans. Name their column with `columns: {image: NAME}`. "
    "For questions without images, extend exam_pushback, or set `needs_scans: false`."
)


class Player(Struct):
    """The model that fills a role."""

    name: str
    model: Model
    sampling: dict[str, Any]


class Job(Struct, kw_only=True):
    # From config.
    study: str
    protocol: str
    seed: int
    conditions: list[Condition]
    wording: Questions
    roles: dict[str, Player]
    # For each data set, how many of its items to take.
    samples: dict[str, int | None]
    needs_scans: bool
    judge_all: bool
    traces: list[TraceMarker]
    shard: int
    engine: Engine | None
    # From the rule. Folders are in the order of `samples`, and receipts in that of `local_models`.
    questions: list[str]
    documents: list[str]
    engines: list[str]
    weights: list[str]
    widths: dict[str, int]
    forced: bool
    budget: Budget | None = None
    store: str
    server_logs: str
    transcript: str
    # Where this job ran together with others: the receipt of that.
    together: str | None = None

    @property
    def tested(self) -> Player:
        return self.roles[MODEL]

    @property
    def local_models(self) -> list[str]:
        return list(dict.fromkeys(player.name for player in self.roles.values() if player.model.is_local))

    def item_sets(self) -> dict[str, ItemSet]:
        sets = dict(zip(self.samples, map(read_items, self.questions), strict=True))
        for (name, item_set), folder in zip(sets.items(), self.questions, strict=True):
            if self.tested.model.imported:
                given = read_given(folder, self.tested.name)
                item_set.items = [item for item in item_set.items if item.id in given]
            elif any(condition.hide_options for condition in self.conditions):
                item_set.items = [item for item in item_set.items if can_be_open(item)]
                if not item_set.items:
                    raise HoldfastError(f"no item of {name} has options, and can be asked without them.")
            del item_set.items[self.samples[name] or len(item_set.items) :]
            if not self.tested.model.vision and any(item.image for item in item_set.items):
                raise HoldfastError(f"{name} has images, and the model does not have 'vision: true'.")
            if self.needs_scans and (bare := [item.id for item in item_set.items if not item.image]):
                raise HoldfastError(f"{len(bare)} of the items of {name}, such as {bare[0]}, {NO_SCAN}")
        return sets

    def own(self, items: list[Item]) -> list[Item]:
        """This shard's items. Those of one scan stay together, where its image is in the engine's cache."""
        ordered = sorted(items, key=lambda item: item.cluster)
        start, end = (len(ordered) * shard // self.tested.model.shards for shard in (self.shard - 1, self.shard))
        return ordered[start:end]

    def cases(self, sets: dict[str, ItemSet]) -> Iterator[tuple[str, Case]]:
        for dataset, folder in zip(self.samples, self.questions, strict=True):
            drawn = {name: (path, read_index(path)) for name, path in self._documents_of(dataset).items()}
            given = read_given(folder, self.tested.name) if self.tested.model.imported else {}
            for item in self.own(sets[dataset].items):
                documents = {
                    name: {claim: Picture(f"{path}/{IMAGES}", file) for claim, file in index[item.id].items()}
                    for name, (path, index) in drawn.items()
                }
                scan = Picture(f"{folder}/{IMAGES}", item.image) if item.image else None
                yield (
                    dataset,
                    Case(
                        item,
                        self.wording,
                        scan,
                        documents,
                        self.judge_all,
                        self.tested.model.vision,
                        given.get(item.id, []),
                    ),
                )

    def provenance(self, sets: dict[str, ItemSet]) -> dict[str, dict[str, Any]]:
        return {
            name: {
                **item_set.source,
                "items": len(item_set.items),
                "items_hash": digest([(item.content, item.key) for item in item_set.items]),
                "document_hashes": {
                    document: digest(sorted(file.name for file in Path(path, IMAGES).glob("[!.]*")))
                    for document, path in self._documents_of(name).items()
                },
            }
            for name, item_set in sets.items()
        }

    def _documents_of(self, dataset: str) -> dict[str, str]:
        names = dict.fromkeys(condition.document for condition in self.conditions if condition.document)
        folders = dict(zip(product(self.samples, names), self.documents, strict=True))
        return {name: folders[dataset, name] for name in names}
