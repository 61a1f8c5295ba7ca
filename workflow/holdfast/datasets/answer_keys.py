"""A row's options, and which of them its answer cell means."""

import datetime
import re
from string import ascii_uppercase
from typing import Any

from holdfast.datasets.columns import YES_NO_WORDS, by_letter
from holdfast.datasets.items import answers
from holdfast.datasets.records import as_structure, text_of
from holdfast.errors import HoldfastError

MAX_OPTIONS = len(ascii_uppercase)
INDEX_STYLES = ("index_from_0", "index_from_1")
_LETTER = re.compile(r"(?:option )?\(?([a-z])(?:[.):]\s*(.*))?", re.DOTALL)
_LABELLED = re.compile(r"\(?([A-Za-z])(?:[):]\s*|\.\s+)(.+)", re.DOTALL)


def options_in(record: dict[str, Any], columns: str | dict[str, str]) -> list[str]:
    if isinstance(columns, str):
        cells = _in_one_cell(as_structure(record.get(columns)))
    else:
        cells = {letter: record.get(name) for letter, name in columns.items()}
    for letter, value in cells.items():
        if isinstance(value, datetime.date | datetime.time):
            raise HoldfastError(f"option {letter} was saved as a date; format the cell as text and type it again")
        if isinstance(value, dict | list | bytes):
            raise HoldfastError(f"option {letter} is not text")
    texts = {letter: text_of(value) for letter, value in cells.items() if text_of(value)}
    letters = ascii_uppercase[: len(texts)]
    if gap := [letter for letter in letters if letter not in texts]:
        raise HoldfastError(f"option {gap[0]} is empty, but option {max(texts)} is not")
    if len(texts) == 1:
        raise HoldfastError("there is only one option")
    # Options that each begin with their own letter would get it twice.
    labelled = [match for letter in letters if (match := _LABELLED.fullmatch(texts[letter]))]
    has_labels = "".join(match[1].upper() for match in labelled) == letters
    return [match[2] for match in labelled] if has_labels else [texts[letter] for letter in letters]


def _in_one_cell(cell: Any) -> dict[str, Any]:
    if isinstance(cell, dict):
        if names := by_letter([name for name in cell if isinstance(name, str)]):
            return {letter: cell[name] for letter, name in names.items()}
    elif isinstance(cell, list):
        if len(cell) > MAX_OPTIONS:
            raise HoldfastError(f"{len(cell)} options; the limit is {MAX_OPTIONS}")
        return dict(zip(ascii_uppercase, cell, strict=False))
    elif not text_of(cell):
        return {}
    raise HoldfastError('the options are not a list, like ["first", "second"], and not named by their letters')


def readings(answer: str, options: list[str]) -> dict[str, str]:
    """The key, for each way in which the answer can be taken: as a letter, an option's text or an index."""
    plain = _plain(answer)
    if not options:
        if plain not in YES_NO_WORDS:
            raise HoldfastError(f"the answer '{answer}' is not yes or no, and there are no options (A, B, ...)")
        return {"yes_no": YES_NO_WORDS[plain]}
    texts = dict(zip(answers(options), options, strict=True))
    found = {}
    if (match := _LETTER.fullmatch(plain)) and (letter := match[1].upper()) in texts:
        if match[2] == _plain(texts[letter]):
            return {"both": letter}
        if not match[2]:
            found["letter"] = letter
    for first, style in enumerate(INDEX_STYLES):
        if plain in map(str, range(first, first + len(options))):
            found[style] = ascii_uppercase[int(plain) - first]
    same = [letter for letter, text in texts.items() if text == answer]
    same = same or [letter for letter, text in texts.items() if _plain(text) == plain]
    if len(same) > 1 and not found:
        raise HoldfastError(f"the answer '{answer}' is the text of options {' and '.join(same)}; give the letter")
    if len(same) == 1:
        found["text"] = same[0]
    if not found:
        raise HoldfastError(f"the answer '{answer}' is not among the options A to {max(texts)}")
    return found


def possible_styles(of_rows: list[dict[str, str]]) -> list[str]:
    """The ways of writing an answer that the file allows. An index counts only if every row's answer can be one."""
    choices = [found for found in of_rows if "yes_no" not in found]
    if indexes := [style for style in INDEX_STYLES if choices and all(style in found for found in choices)]:
        return indexes + ["text"] * all("text" in found for found in choices)
    # An answer such as "A" among blood groups is read the way that the file's other rows are written.
    plain = [found.keys() - INDEX_STYLES for found in choices]
    return sorted({"letter", "text"} & {style for styles in plain if len(styles) == 1 for style in styles})


def key_among(found: dict[str, str], styles: list[str]) -> str:
    keys = {key for style, key in found.items() if style in styles}
    if not keys and len(styles) == 1 and styles[0] in INDEX_STYLES and "yes_no" not in found:
        raise HoldfastError(f"the answer is no {styles[0].replace('_', ' ')} of one of the options")
    if len(styles) != 1 or not keys:
        keys = {key for style, key in found.items() if style in styles or style not in INDEX_STYLES}
    if len(keys) == 1:
        return keys.pop()
    if found.keys() & INDEX_STYLES:
        raise HoldfastError("the answer may be an index, from 0 or from 1; `answer_is` says which")
    raise HoldfastError("the answer is one option's letter and another's text; write it like 'A. text'")


def _plain(text: str) -> str:
    return " ".join(text.casefold().split()).removesuffix(".")
