"""Renders one template for each answer that can be claimed of each item."""

from functools import cache
from pathlib import Path

from holdfast.config.schema import Document, Words
from holdfast.datasets.items import IMAGES, answers, read_items
from holdfast.documents.draw import draw, names_the_question
from holdfast.documents.index import write_index
from holdfast.documents.own_file import own_document
from holdfast.files import write_by_content


def run(document: Document, words: Words | None, questions: str, folder: str) -> None:
    images = Path(folder, IMAGES)
    images.mkdir(parents=True, exist_ok=True)
    per_item = names_the_question(document)

    @cache
    def render(claim: str, question: str) -> str:
        if document.path:
            return own_document(document, claim, images)
        return write_by_content(images, *draw(document, words.said(claim) if words else claim, question))

    index = {
        item.id: {claim: render(claim, item.question if per_item else "") for claim in answers(item.options)}
        for item in read_items(questions).items
    }
    write_index(folder, index)
