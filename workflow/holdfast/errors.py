"""The one exception that is shown to users as a message, without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class HoldfastError(Exception):
    """Something that the user can put right."""


def nearest(word: str, valid: Iterable[str]) -> str:
    """A sentence that names the valid word most like `word`."""
    match = get_close_matches(word.lower(), list(valid), n=1, cutoff=0)
    return f"The nearest valid one is '{match[0]}'." if match else "None is defined."


def listing(heading: str, problems: Iterable[str]) -> HoldfastError:
    return HoldfastError("\n  - ".join([f"{heading}:", *problems]))
