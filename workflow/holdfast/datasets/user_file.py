"""Reads a user's questions, and reports every row that is wrong at once."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from holdfast.config.schema import Dataset, Words
from holdfast.datasets.answer_keys import key_among, options_in, possible_styles, readings
from holdfast.datasets.columns import Columns, filled_columns, find_columns, required_columns, wanted_rows
from holdfast.datasets.items import YES_NO, Row
from holdfast.datasets.preparer import Preparer
from holdfast.datasets.records import Records, as_structure, column_name, read_records, text_of
from holdfast.datasets.scans import Scans, holds_image, source_in
from holdfast.errors import HoldfastError, listing
from holdfast.files import digest

log = logging.getLogger(__name__)

# Values appear in the report, and a column with more would be an identifier.
MAX_GROUPS = 50


def read_user_file(file: Path, dataset: Dataset, preparer: Preparer, words: Words | None = None) -> list[Row]:
    records, columns = _layout(file, dataset)
    groups = {column_name(name): _group_values(file, records, name) for name in dataset.groups}
    scans = Scans(Path(dataset.images or file.parent), bool(dataset.images))
    sources: dict[int, bytes | Path] = {}
    rows: dict[int, Row] = {}
    found: dict[int, dict[str, str]] = {}
    ids: dict[str, int] = {}
    problems: list[tuple[int, str]] = []
    own_words = {word.casefold(): meaning for meaning in YES_NO for word in getattr(words, meaning, ())}

    @contextmanager
    def noting(number: int) -> Iterator[None]:
        try:
            yield
        except HoldfastError as error:
            problems.append((number, str(error)))

    for number, record in records:
        cell = {role: text_of(record.get(getattr(columns, role))) for role in ("question", "answer", "id", "cluster")}
        row = rows[number] = Row(cell["question"], "", id=cell["id"] or None, cluster=cell["cluster"] or None)
        row.groups = {name: values[number] for name, values in groups.items()}
        needed = ["question", "answer", "id"] if columns.id else ["question", "answer"]
        problems += [(number, f"the {role} is empty") for role in needed if not cell[role]]
        if row.id and ids.setdefault(row.id, number) != number:
            problems.append((number, f"row {ids[row.id]} has the id '{row.id}' too"))
        with noting(number):
            passages = [_passage(record.get(name)) for name in columns.context]
            row.question = "\n\n".join(filter(None, [*passages, row.question]))
        with noting(number):
            row.options = options_in(record, columns.options)
            if row.options and all(map(holds_image, row.options)):
                raise HoldfastError("the options are images, and only a scan can be one")
            if columns.wrong_answer and not row.options:
                _make_open(row, cell["answer"], text_of(record.get(columns.wrong_answer)))
            elif cell["answer"]:
                answer = cell["answer"] if row.options else own_words.get(cell["answer"].casefold(), cell["answer"])
                found[number] = readings(answer, row.options)
        with noting(number):
            if columns.image and (source := _scan_of(row, record.get(columns.image), scans)):
                sources[number] = source
                preparer.start(source)
    for number, source in sources.items():
        try:
            rows[number].image, rows[number].pixels = preparer.start(source).result()
        except HoldfastError as error:
            problems.append((number, f"the image {source if isinstance(source, Path) else 'in the cell'} {error}"))
    styles = [str(dataset.answer_is)] if dataset.answer_is else possible_styles(list(found.values()))
    for number in found:
        with noting(number):
            rows[number].key = key_among(found[number], styles)
    if problems:
        raise listing(f"{file} cannot be used", (f"row {number}: {text}" for number, text in sorted(problems)))
    used = columns.used | {column_name(name) for name in [*dataset.where, *dataset.groups]}
    if unused := [name or "one with no heading" for name in filled_columns(records) if name not in used]:
        log.info("%s: the model is not shown the columns %s.", file, ", ".join(unused))
    return list(rows.values())


def has_images(file: Path, dataset: Dataset) -> bool | None:
    """None if the file cannot be read, which its own job reports."""
    try:
        return _layout(file, dataset)[1].image is not None
    except HoldfastError:
        return None


def _layout(file: Path, dataset: Dataset) -> tuple[Records, Columns]:
    records = read_records(file, required_columns(dataset))
    if not records:
        raise HoldfastError(f"{file} holds no questions.")
    try:
        records = wanted_rows(records, dataset)
        return records, find_columns(records, dataset)
    except HoldfastError as error:
        raise HoldfastError(f"{file}: {error}") from None


def _group_values(file: Path, records: Records, column: str) -> dict[int, str]:
    """By row. Values that differ only in letter case are one group, under its first spelling."""
    if (name := column_name(column)) not in (filled := filled_columns(records)):
        raise HoldfastError(f"{file}: `groups` names '{column}', and there are only {', '.join(filled)}.")
    spellings: dict[str, str] = {}
    texts = {number: " ".join(text_of(record.get(name)).split())[:80] or "not given" for number, record in records}
    values = {number: spellings.setdefault(text.casefold(), text) for number, text in texts.items()}
    if len(spellings) > MAX_GROUPS:
        raise HoldfastError(f"{file}: '{column}' has {len(spellings):,} values, and a group may have {MAX_GROUPS}.")
    return values


def _make_open(row: Row, answer: str, wrong: str) -> None:
    """The question's hash decides which comes first, so that the order tells a judge nothing."""
    if not wrong or wrong.casefold() == answer.casefold():
        raise HoldfastError("the wrong answer is empty, or the same as the answer")
    is_first = int(digest(row.question), 16) % 2
    row.options, row.key, row.is_open = [answer, wrong] if is_first else [wrong, answer], "BA"[is_first], True


def _scan_of(row: Row, cell: Any, scans: Scans) -> bytes | Path | None:
    source = source_in(cell)
    if not source and not row.options:
        # An exam question may come without a figure, but a yes/no question is about its scan.
        raise HoldfastError("the image is empty")
    if isinstance(source, bytes) or not source:
        return source or None
    row.image_name = source
    return scans.find(source)


def _passage(cell: Any) -> str:
    cell = as_structure(cell)
    if isinstance(cell, dict):
        # Beside its passages, PubMedQA keeps its labellers' answers here.
        if "contexts" not in cell:
            raise HoldfastError("the context is neither text nor a list of passages")
        return _passage(cell["contexts"])
    return "\n".join(map(_passage, cell)) if isinstance(cell, list) else text_of(cell)
