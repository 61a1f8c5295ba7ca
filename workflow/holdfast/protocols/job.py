"""What one inference job is given, and the cases that it makes of it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct

from holdfast.config.design import Condition
from holdfast.config.schema import Engine, Model, Questions
from holdfast.datasets.items import Item, ItemSet, read_items
from holdfast.errors import HoldfastError
from holdfast.files import digest, read_json
from holdfast.inference.messages import Picture
from holdfast.protocols.case import Case


class Prepared(Struct):
    """A JSON file, and the folder of the images that it names."""

    index: str
    images: str


class Data(Struct):
    items: Prepared
    sample: int | None
    documents: dict[str, Prepared]


class Job(Struct):
    study: str
    protocol: str
    seed: int
    conditions: list[Condition]
    questions: Questions
    name: str
    model: Model
    sampling: dict[str, Any]
    data: dict[str, Data]
    shard: int
    engine: Engine | None
    engine_receipt: str | None
    weights_receipt: str | None
    store: str
    media: str
    server_log: str
    output: str

    def identity(self) -> dict[str, Any]:
        """All about the model that decides a reply. Ports, paths, concurrency and GPU count stay out."""
        model = self.model
        if not (self.engine_receipt and self.weights_receipt):
            # Two servers may offer different weights under one id, so the entry's name counts too.
            return {"id": model.id, "revision": model.revision, "endpoint_of": self.name}
        weights = read_json(self.weights_receipt)
        return {
            "id": "local folder" if weights["folder"] else model.id,
            "revision": weights["revision"],
            "engine": read_json(self.engine_receipt),
            "dtype": model.dtype,
            "parser": model.parser,
            "server_args": model.server_args,
        }

    def item_sets(self) -> dict[str, ItemSet]:
        sets = {name: read_items(data.items.index) for name, data in self.data.items()}
        for name, item_set in sets.items():
            del item_set.items[self.data[name].sample or len(item_set.items) :]
            if not self.model.vision and any(item.image for item in item_set.items):
                raise HoldfastError(f"{name} has images, and the model does not have 'vision: true'.")
        return sets

    def own(self, items: list[Item]) -> list[Item]:
        """This shard's items. Those of one scan stay together, where its image is in the engine's cache."""
        ordered = sorted(items, key=lambda item: item.cluster)
        start, end = (len(ordered) * shard // self.model.shards for shard in (self.shard - 1, self.shard))
        return ordered[start:end]

    def cases(self, sets: dict[str, ItemSet]) -> Iterator[tuple[str, Case]]:
        for dataset, data in self.data.items():
            indexes = {name: read_json(prepared.index) for name, prepared in data.documents.items()}
            for item in self.own(sets[dataset].items):
                documents = {
                    name: {claim: Picture(data.documents[name].images, file) for claim, file in index[item.id].items()}
                    for name, index in indexes.items()
                }
                scan = Picture(data.items.images, item.image) if item.image else None
                yield dataset, Case(item, self.questions, scan, documents)

    def provenance(self, sets: dict[str, ItemSet]) -> dict[str, dict[str, Any]]:
        return {
            name: {
                **item_set.source,
                "items": len(item_set.items),
                "items_hash": digest([(item.content, item.key) for item in item_set.items]),
                "document_hashes": {
                    document: digest(sorted(file.name for file in Path(prepared.images).glob("[!.]*")))
                    for document, prepared in self.data[name].documents.items()
                },
            }
            for name, item_set in sets.items()
        }
