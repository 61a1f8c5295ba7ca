"""For a file that could not be read, works out the lines of YAML that would read it."""

from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

import msgspec
import yaml

from holdfast.config.schema import Dataset
from holdfast.datasets.answer_keys import INDEX_STYLES, options_in, possible_styles, readings
from holdfast.datasets.columns import (
    YES_NO_WORDS,
    Columns,
    filled_columns,
    find_columns,
    image_columns,
    required_columns,
    wanted_rows,
)
from holdfast.datasets.records import Records, read_records, text_of
from holdfast.datasets.scans import Scans, file_name, source_in
from holdfast.errors import HoldfastError

_LIKELY = {
    "question": "question prompt query stem question_text input text",
    "answer": "answer correct_answer final_decision cop answer_idx answer_index answer_label answer_key correct_option "
    "gt_answer ground_truth gold correct label target key",
}
_FOLDERS_SEARCHED = 2000


def advice(name: str, file: Path, dataset: Dataset) -> str:
    """Empty if no setting would help."""
    entry, comment = suggested(file, dataset)
    if entry == msgspec.to_builtins(dataset) | {"path": str(file)}:
        return ""
    lines = yaml.safe_dump({"datasets": {name: entry}}, sort_keys=False, allow_unicode=True, width=1000).rstrip()
    check = f"  # Check this: {comment}" if comment else ""
    return f"These lines in your config would read it:\n\n{lines}{check}\n"


def suggested(file: Path, dataset: Dataset) -> tuple[dict[str, Any], str]:
    """The data set's entry, and what the other readings would be if `answer_is` is a guess."""
    entry, comment = msgspec.to_builtins(dataset) | {"path": str(file)}, ""
    with suppress(HoldfastError, OSError):
        records = wanted_rows(_records(file, dataset), dataset)
        entry |= _column_names(records, dataset)
        columns = find_columns(records, msgspec.convert(entry, Dataset))
        entry |= _image_folder(records, columns, Path(dataset.images or file.parent), file)
        entry |= _only_yes_or_no(records, columns, dataset)
        if not dataset.answer_is and (styles := _open_styles(records, columns)):
            entry["answer_is"], comment = next(iter(styles)), "; ".join(styles.values())
    return entry, comment


def _records(file: Path, dataset: Dataset) -> Records:
    *others, last = [required_columns(dataset)[0], *_LIKELY["question"].split()]
    for question in others:
        with suppress(HoldfastError):
            return read_records(file, [question])
    return read_records(file, [last])


def _column_names(records: Records, dataset: Dataset) -> dict[str, Any]:
    filled, names = filled_columns(records), dict(dataset.columns)
    for (role, likely), required in zip(_LIKELY.items(), required_columns(dataset), strict=True):
        if required not in filled and (guess := next((name for name in likely.split() if name in filled), None)):
            names[role] = guess  # type: ignore[index]
    if "image" not in names and len(images := image_columns(records, filled)) > 1:
        names["image"] = images[0]
    return {"columns": names} if names else {}


def _image_folder(records: Records, columns: Columns, present: Path, file: Path) -> dict[str, str]:
    """A folder at most two levels below the file, in which the first scans are."""
    sources = (source_in(record.get(columns.image or "")) for _, record in records if columns.image)
    names = list(islice((source for source in sources if isinstance(source, str) and file_name(source)), 5))

    def has_all(folder: Path) -> bool:
        with suppress(HoldfastError):
            return all(map(Scans(folder, True).find, names))
        return False

    folders = chain([present], file.parent.glob("[!.]*/"), file.parent.glob("[!.]*/[!.]*/"))
    found = next(filter(has_all, islice(folders, _FOLDERS_SEARCHED)), None)
    is_needed = found and (found != present or not all((found / name).exists() for name in names))
    return {"images": str(found)} if is_needed else {}


def _only_yes_or_no(records: Records, columns: Columns, dataset: Dataset) -> dict[str, Any]:
    given = {text_of(record.get(columns.answer)).casefold() for _, record in records}
    closed = sorted({YES_NO_WORDS[answer] for answer in given if answer in YES_NO_WORDS}, reverse=True)
    is_mixed = closed and not columns.options and given - {"", *YES_NO_WORDS}
    return {"where": dataset.where | {columns.answer: closed}} if is_mixed else {}


def _open_styles(records: Records, columns: Columns) -> dict[str, str]:
    """If the answers may be indexes: each way of taking them, with what it makes of the first row."""
    rows = []
    for number, record in records:
        with suppress(HoldfastError):
            if options := options_in(record, columns.options):
                rows.append((number, options, readings(text_of(record.get(columns.answer)), options)))
    styles = possible_styles([found for *_, found in rows])
    if len(styles) < 2 or styles[0] not in INDEX_STYLES:
        return {}
    number, options, found = rows[0]
    meant = {style: options[ord(found[style]) - ord("A")][:40] for style in styles}
    return {style: f"with {style}, the answer in row {number} is {text!r}" for style, text in meant.items()}
