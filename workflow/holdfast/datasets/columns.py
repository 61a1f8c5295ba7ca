"""Which column of a user's file holds what, and which rows are wanted."""

import re
from string import ascii_uppercase
from typing import Any

from msgspec import Struct

from holdfast.config.schema import Dataset, listed
from holdfast.datasets.records import Records, column_name, text_of
from holdfast.datasets.scans import holds_image
from holdfast.errors import HoldfastError, nearest

YES_NO_WORDS = {"yes": "yes", "y": "yes", "true": "yes", "no": "no", "n": "no", "false": "no"}
_OPTION = re.compile(r"(?:(?:option|choice|answer|op)_?)?\(?([a-z])[.)]?")
_IMAGE = re.compile(r"(?:im(?:age|g)|scan|figure|picture|dicom)s?_?(?:name|path|file|file_?name|id|url)?")
_WRONG = re.compile(r"(?:wrong|incorrect|false)(?:_answer)?|distractor")
_CONTEXT = re.compile(r"contexts?|hint|passage|abstract|(?:clinical_)?vignette|clinical_history|case_description")


class Columns(Struct):
    question: str
    answer: str
    wrong_answer: str | None
    image: str | None
    id: str | None
    cluster: str | None
    context: list[str]
    # One column that holds them all, or a column for each letter.
    options: str | dict[str, str]

    @property
    def used(self) -> set[str | None]:
        options = [self.options] if isinstance(self.options, str) else self.options.values()
        return {
            self.question,
            self.answer,
            self.wrong_answer,
            self.image,
            self.id,
            self.cluster,
            *self.context,
            *options,
        }


def required_columns(dataset: Dataset) -> list[str]:
    return [column_name(dataset.columns.get(role) or role) for role in ("question", "answer")]


def filled_columns(records: Records) -> list[str]:
    filled: dict[str, None] = {}
    for _, record in records:
        filled |= {name: None for name, value in record.items() if name not in filled and text_of(value)}
    return list(filled)


def find_columns(records: Records, dataset: Dataset) -> Columns:
    """What config names, and otherwise the usual names. A role that config sets to null has no column."""
    filled, present = filled_columns(records), {name for _, record in records for name in record}
    given = {str(role): [*map(column_name, listed(names or []))] for role, names in dataset.columns.items()}
    question, answer = required_columns(dataset)
    taken = [question, answer, *(name for names in given.values() for name in names)]
    for name in taken:
        if name not in present:
            raise HoldfastError(f"there is no column '{name}', only {', '.join(filled)}.")
    if several := [role for role, names in given.items() if len(names) > 1 and role not in ("options", "context")]:
        raise HoldfastError(f"columns.{several[0]} takes one column.")
    free = [name for name in filled if name not in taken]

    def one(role: str) -> str | None:
        return next(iter(given[role]), None) if role in given else role if role in free else None

    images = given["image"] if "image" in given else image_columns(records, free)
    if len(images) > 1:
        raise HoldfastError(f"the columns {' and '.join(images)} all hold images, and an item has one scan.")
    context = given.get("context", [name for name in free if _CONTEXT.fullmatch(name)])
    image = images[0] if images else None
    options = _options(given, free)
    wrong = given.get("wrong_answer", [name for name in free if _WRONG.fullmatch(name) and not options])
    return Columns(question, answer, next(iter(wrong), None), image, one("id"), one("cluster"), context, options)


def image_columns(records: Records, names: list[str]) -> list[str]:
    """Those whose cells look like images, or failing that those with a usual name."""
    holding = [name for name in names if name == "image" or any(holds_image(row.get(name)) for _, row in records)]
    # A file name in `id` names the item, where the scan has a column of its own.
    others = [name for name in holding if name not in ("id", "cluster") and not _OPTION.fullmatch(name)]
    return others or [name for name in names if _IMAGE.fullmatch(name)] or [name for name in holding if name == "id"]


def by_letter(names: list[str]) -> dict[str, str]:
    if "aa" in names:
        raise HoldfastError(f"there are more than the limit of {len(ascii_uppercase)} options")
    return {match[1].upper(): name for name in names if (match := _OPTION.fullmatch(name.lower()))}


def _options(given: dict[str, list[str]], free: list[str]) -> str | dict[str, str]:
    names = given.get("options", [name for name in ("options", "choices") if name in free][:1])
    if len(names) == 1:
        return names[0]
    return dict(zip(ascii_uppercase, names, strict=False)) if "options" in given else by_letter(free)


def wanted_rows(records: Records, dataset: Dataset) -> Records:
    """Letter case and spaces do not count. YAML reads a bare yes or no as true or false, so those match too."""

    def plain(value: Any) -> str:
        text = text_of(value).casefold()
        return YES_NO_WORDS.get(text, text)

    for column, values in dataset.where.items():
        name, present = column_name(column), {name for _, record in records for name in record}
        if name not in present:
            raise HoldfastError(f"`where` names the column '{column}', which is not there. {nearest(name, present)}")
        wanted = {plain(value) for value in (values if isinstance(values, list) else [values])}
        found = {plain(record.get(name)) for _, record in records}
        if missing := sorted(wanted - found):
            raise HoldfastError(f"no row has '{missing[0]}' as its {column}. {nearest(missing[0], found)}")
        records = [(number, record) for number, record in records if plain(record.get(name)) in wanted]
    return records
