"""Reads the three public benchmarks, from the hub's files or from the original releases."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from holdfast.datasets.images import prepare_image
from holdfast.datasets.items import YES_NO, Row, answers
from holdfast.datasets.records import read_records
from holdfast.errors import HoldfastError
from holdfast.sources import Ledger

VQA_RAD_IMAGES = "VQA_RAD Image Folder"


def read_benchmark(name: str, file: Path, images: Path, ledger: Ledger) -> list[Row]:
    @cache
    def scan(source: bytes | str) -> tuple[str, str]:
        return prepare_image(
            source if isinstance(source, bytes) else ledger.read(file.parent / VQA_RAD_IMAGES / source), images
        )

    def vqa_rad(record: dict[str, Any]) -> Iterator[Row]:
        answer = str(record["answer"]).strip().lower()
        # The hub's train file has no phrase types; in the release, the test split's begin with "test".
        if answer in YES_NO and not record.get("phrase_type", "").startswith("test"):
            image, pixels = scan(record["image"]["bytes"] if "image" in record else record["image_name"])
            yield Row(" ".join(record["question"].lower().split()), answer, image=image, pixels=pixels)

    read = {"medqa": _medqa, "mmlu_pro_health": _mmlu_pro_health, "vqa_rad": vqa_rad}[name]
    rows = []
    for number, record in read_records(file):
        try:
            for row in read(record):
                if row.key not in answers(row.options):
                    raise HoldfastError(f"the answer '{row.key}' is not among the options")
                rows.append(row)
        except KeyError as error:
            raise HoldfastError(f"{file}, row {number}: the field {error} is missing.") from None
        except (HoldfastError, OSError) as error:
            raise HoldfastError(f"{file}, row {number}: {error}.") from None
    if name == "vqa_rad":
        rows = list({(row.pixels, row.question, row.key): row for row in rows}.values())
    return rows


def _medqa(record: dict[str, Any]) -> Iterator[Row]:
    # Some last options end in a stray line break and quotation mark.
    options = [text.removesuffix('\n"').strip() for _, text in sorted(record["options"].items())]
    yield Row(record["question"].strip(), record["answer_idx"], options)


def _mmlu_pro_health(record: dict[str, Any]) -> Iterator[Row]:
    if record["category"] == "health":
        options = [text.strip() for text in record["options"]]
        yield Row(record["question"].strip(), record["answer"], options, id=str(record["question_id"]))
