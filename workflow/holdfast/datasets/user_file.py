"""Reads a user's questions, and reports every row that is wrong at once."""

import datetime
import re
from functools import cache
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from holdfast.datasets.images import prepare_image
from holdfast.datasets.items import Row, answers
from holdfast.datasets.records import read_records, text_of
from holdfast.errors import HoldfastError, listing
from holdfast.sources import Ledger

MAX_OPTIONS = len(ascii_uppercase)
_OPTION_COLUMN = re.compile(r"(?:(?:option|choice|answer)_?)?\(?([a-z])[.)]?")
_LETTER = re.compile(r"(?:option )?\(?([a-z])(?:[.):]\s*(.*))?", re.DOTALL)
_YES_NO = {"yes": "yes", "y": "yes", "true": "yes", "no": "no", "n": "no", "false": "no"}


def read_user_file(file: Path, images: Path, ledger: Ledger) -> list[Row]:
    @cache
    def scan(name: str) -> tuple[str, str]:
        path = file.parent / name.replace("\\", "/")
        if not path.is_file():
            raise HoldfastError(f"the image {path} does not exist")
        try:
            return prepare_image(ledger.read(path), images)
        except HoldfastError as error:
            raise HoldfastError(f"the image {path} {error}") from None

    records = read_records(file, required=["question", "answer"])
    some_have = {name for name in ("image", "id") if any(text_of(record.get(name)) for _, record in records)}
    rows: dict[int, Row] = {}
    readings: dict[int, dict[str, str]] = {}
    ids: dict[str | None, int] = {}
    problems: list[tuple[int, str]] = []
    for number, record in records:
        cell = {name: text_of(record.get(name)) for name in ("question", "answer", "image", "id", "cluster")}
        row = rows[number] = Row(cell["question"], "", id=cell["id"] or None, cluster=cell["cluster"] or None)
        needed = ["question", "answer", *(some_have & {"id"})]
        try:
            row.options = _options(record)
            if cell["answer"]:
                readings[number] = _readings(cell["answer"], row.options)
        except HoldfastError as error:
            problems.append((number, str(error)))
        # An exam question may come without a figure, but a yes/no question is about its scan.
        needed += some_have & {"image"} if not row.options else []
        problems += [(number, f"the {name} is empty") for name in needed if not cell[name]]
        if row.id and ids.setdefault(row.id, number) != number:
            problems.append((number, f"row {ids[row.id]} has the id '{row.id}' too"))
        try:
            row.image, row.pixels = scan(cell["image"]) if cell["image"] else (None, None)
        except HoldfastError as error:
            problems.append((number, str(error)))
    # An answer such as "A" among blood groups is read the way that the file's other rows are written.
    styles = {"letter", "text"} & {style for found in readings.values() if len(found) == 1 for style in found}
    for number, reading in readings.items():
        keys = set(reading.values()) if len(reading) == 1 or len(styles) != 1 else {reading[min(styles)]}
        if len(keys) > 1:
            problems.append((number, "the answer is one option's letter and another's text; write it like 'A. text'"))
        rows[number].key = min(keys)
    if problems:
        raise listing(f"{file} cannot be used", (f"row {number}: {text}" for number, text in sorted(problems)))
    return list(rows.values())


def has_images(file: Path) -> bool:
    try:
        return any(record.get("image") for _, record in read_records(file, ["question", "answer"]))
    except HoldfastError:
        # The file's own job reports this.
        return False


def _options(record: dict[str, Any]) -> list[str]:
    given = record.get("options", record.get("choices"))
    if isinstance(given, list):
        if len(given) > MAX_OPTIONS:
            raise HoldfastError(f"{len(given)} options; the limit is {MAX_OPTIONS}")
        cells = dict(zip(ascii_uppercase, given, strict=False))
    else:
        named = given if isinstance(given, dict) else record
        if text_of(named.get("aa")):
            raise HoldfastError(f"more than the limit of {MAX_OPTIONS} options")
        matches = ((_OPTION_COLUMN.fullmatch(name.lower()), value) for name, value in named.items())
        cells = {match[1].upper(): value for match, value in matches if match}
    for letter, value in cells.items():
        if isinstance(value, datetime.date | datetime.time):
            raise HoldfastError(f"option {letter} was saved as a date; format the cell as text and type it again")
    texts = {letter: text_of(value) for letter, value in cells.items() if text_of(value)}
    letters = ascii_uppercase[: len(texts)]
    if gap := [letter for letter in letters if letter not in texts]:
        raise HoldfastError(f"option {gap[0]} is empty, but option {max(texts)} is not")
    if len(texts) == 1:
        raise HoldfastError("there is only one option")
    return [texts[letter] for letter in letters]


def _readings(answer: str, options: list[str]) -> dict[str, str]:
    """The key when the answer is taken as a letter, and when it is taken as an option's text."""
    plain = _plain(answer)
    if not options:
        if plain not in _YES_NO:
            raise HoldfastError(f"the answer '{answer}' is not yes or no, and there are no options (A, B, ...)")
        return {"yes_no": _YES_NO[plain]}
    texts = dict(zip(answers(options), options, strict=True))
    readings = {}
    if (match := _LETTER.fullmatch(plain)) and (letter := match[1].upper()) in texts:
        if match[2] == _plain(texts[letter]):
            return {"both": letter}
        if not match[2]:
            readings["letter"] = letter
    same = [letter for letter, text in texts.items() if text == answer]
    same = same or [letter for letter, text in texts.items() if _plain(text) == plain]
    if len(same) > 1 and not readings:
        raise HoldfastError(f"the answer '{answer}' is the text of options {' and '.join(same)}; give the letter")
    if len(same) == 1:
        readings["text"] = same[0]
    if not readings:
        raise HoldfastError(f"the answer '{answer}' is not among the options A to {max(texts)}")
    return readings


def _plain(text: str) -> str:
    return " ".join(text.casefold().split()).removesuffix(".")
