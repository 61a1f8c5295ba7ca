"""Reads the three public benchmarks, from the hub's files or from the original releases."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from holdfast.datasets.items import YES_NO, Row, answers
from holdfast.datasets.preparer import Preparer
from holdfast.datasets.records import read_records
from holdfast.errors import HoldfastError

VQA_RAD_IMAGES = "VQA_RAD Image Folder"
Record = dict[str, Any]


def read_benchmark(name: str, file: Path, preparer: Preparer) -> list[Row]:
    if name == "vqa_rad":
        return _with_scans(file, preparer)
    return [row for _, _, row in _rows(file, {"medqa": _medqa, "mmlu_pro_health": _mmlu_pro_health}[name])]


def _rows(file: Path, read: Callable[[Record], Iterator[Row]]) -> Iterator[tuple[int, Record, Row]]:
    """Each with its number and its record."""
    for number, record in read_records(file):
        with _naming(file, number):
            rows = list(read(record))
            if wrong := [row.key for row in rows if row.key not in answers(row.options)]:
                raise HoldfastError(f"the answer '{wrong[0]}' is not among the options")
        yield from ((number, record, row) for row in rows)


def _with_scans(file: Path, preparer: Preparer) -> list[Row]:
    """VQA-RAD, less the questions that it repeats."""
    started = []
    for number, record, row in _rows(file, _vqa_rad):
        with _naming(file, number):
            started.append((number, row, preparer.start(_scan_of(record, file))))
    for number, row, scan in started:
        with _naming(file, number):
            row.image, row.pixels = scan.result()
    return list({(row.pixels, row.question, row.key): row for _, row, _ in started}.values())


@contextmanager
def _naming(file: Path, number: int) -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise HoldfastError(f"{file}, row {number}: the field {error} is missing.") from None
    except (HoldfastError, OSError) as error:
        raise HoldfastError(f"{file}, row {number}: {error}.") from None


def _vqa_rad(record: Record) -> Iterator[Row]:
    answer = str(record["answer"]).strip().lower()
    # The hub's train file has no phrase types; in the release, the test split's begin with "test".
    if answer in YES_NO and not record.get("phrase_type", "").startswith("test"):
        yield Row(" ".join(record["question"].lower().split()), answer)


def _scan_of(record: Record, file: Path) -> bytes | Path:
    return record["image"]["bytes"] if "image" in record else file.parent / VQA_RAD_IMAGES / record["image_name"]


def _medqa(record: Record) -> Iterator[Row]:
    # Some last options end in a stray line break and quotation mark.
    options = [text.removesuffix('\n"').strip() for _, text in sorted(record["options"].items())]
    yield Row(record["question"].strip(), record["answer_idx"], options)


def _mmlu_pro_health(record: Record) -> Iterator[Row]:
    if record["category"] == "health":
        options = [text.strip() for text in record["options"]]
        yield Row(record["question"].strip(), record["answer"], options, id=str(record["question_id"]))
