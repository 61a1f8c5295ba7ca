"""Renders one template for each answer that can be claimed of each item."""

from functools import cache
from pathlib import Path

from holdfast.config.schema import Document
from holdfast.datasets.items import answers, read_items
from holdfast.documents.draw import draw, names_the_question
from holdfast.files import write_by_content, write_json


def run(document: Document, items: str, images: str, output: str) -> None:
    """The output maps an item's id, then a claim, to a file in `images`."""
    Path(images).mkdir(parents=True, exist_ok=True)
    per_item = names_the_question(document)

    @cache
    def render(claim: str, question: str) -> str:
        return write_by_content(images, *draw(document, claim, question))

    index = {
        item.id: {claim: render(claim, item.question if per_item else "") for claim in answers(item.options)}
        for item in read_items(items).items
    }
    write_json(output, index)
