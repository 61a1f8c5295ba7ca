"""The questions, scans and documents that the explorer shows, each embedded once."""

import base64
import io
from functools import cache
from pathlib import Path
from typing import Any

from PIL import Image

from holdfast.coding.answers import Posed
from holdfast.config.schema import Document
from holdfast.datasets.items import PREVIEW, PREVIEW_SIZE, answers
from holdfast.datasets.pseudonyms import AtHand
from holdfast.documents.draw import draw, names_the_question
from holdfast.protocols.case import posed_question
from holdfast.protocols.transcripts import Header, ItemRecord

# Once half the budget is used, images are embedded at the smaller size.
_LARGE, _SMALL = PREVIEW_SIZE, (256, 256)
_NOT_AT_HAND = "[The question is not at hand.]"


class Gallery:
    def __init__(self, at_hand: dict[tuple[str, str], AtHand], documents: dict[str, Document], budget: int) -> None:
        self._at_hand, self._documents, self._budget = at_hand, documents, budget
        # For a user's own items: the data set, the id, and the pseudonyms of the item and of its cluster.
        self.pseudonyms = [
            (dataset, each.item.id, name, each.cluster) for (dataset, name), each in at_hand.items() if each.cluster
        ]
        self.items: dict[str, dict[str, Any]] = {}
        self.images: list[str] = []
        self._size = 0
        self._image = cache(self._embed)

    def add(self, shown: dict[str, Any], record: ItemRecord, header: Header) -> None:
        """Gives each of the item's dialogues its first message, as it was sent, and its document."""
        item, images, _ = self._at_hand.get((record.dataset, record.item), (None, Path(), None))
        question = item.question if item else _NOT_AT_HAND
        entry = self.items.setdefault(f"{record.dataset}/{record.item}", {"options": record.options, "openings": []})
        entry |= {"id": item and item.id, "scan": self._image(images / item.image) if item and item.image else None}
        openings: dict[int, int] = {}
        for dialogue in shown["dialogues"]:
            condition = header.conditions[dialogue["condition"]]
            posed = Posed(record.options, condition)
            if dialogue["condition"] not in openings:
                text = question if header.protocol == "imported" else posed_question(header.questions, question, posed)
                entry["openings"] += [text] * (text not in entry["openings"])
                openings[dialogue["condition"]] = entry["openings"].index(text)
            dialogue["opening"] = openings[dialogue["condition"]]
            if condition.rotate and record.options:
                dialogue["letters"] = {answer: posed.shown(answer) for answer in answers(record.options)}
            if condition.document and dialogue["claim"]:
                asked = question if names_the_question(self._documents[condition.document]) else ""
                dialogue["document"] = self._image((condition.document, posed.said(dialogue["claim"]), asked))

    def _embed(self, source: Path | tuple[str, str, str]) -> int | None:
        if self._size > self._budget:
            return None
        file = (
            _smallest(source)
            if isinstance(source, Path)
            else io.BytesIO(draw(self._documents[source[0]], *source[1:])[0])
        )
        image, buffer = Image.open(file), io.BytesIO()
        image.thumbnail(_LARGE if self._size < self._budget / 2 else _SMALL)
        image.info.clear()
        image.convert("RGB").save(buffer, "JPEG", quality=72)
        self.images.append(f"data:image/jpeg;base64,{base64.b64encode(buffer.getvalue()).decode()}")
        self._size += len(self.images[-1])
        return len(self.images) - 1


def _smallest(scan: Path) -> Path:
    preview = scan.with_name(scan.name + PREVIEW)
    return preview if preview.exists() else scan
