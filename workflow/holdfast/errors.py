"""The one exception that is shown to users as a message, without a traceback."""

import re
from collections import Counter
from collections.abc import Iterable
from difflib import get_close_matches
from importlib.util import find_spec


class HoldfastError(Exception):
    """Something that the user can put right."""


_ITEM = "\n  - "
_SHOWN_AT_MOST, _SHOWN_OF_A_KIND, _LONGEST_LINE = 20, 3, 400
# What differs between two problems of one kind.
_PARTICULARS = re.compile(r"'.*'|\S*[\d/.]\S*", re.DOTALL)


def nearest(word: str, valid: Iterable[str]) -> str:
    """A sentence that names the valid word most like `word`."""
    match = get_close_matches(word.lower(), list(valid), n=1, cutoff=0)
    return f"The nearest valid one is '{match[0]}'." if match else "None is defined."


def listing(heading: str, problems: Iterable[str]) -> HoldfastError:
    return HoldfastError(_ITEM.join([f"{heading}:", *problems]))


def require_inspect(what: str) -> None:
    if not find_spec("inspect_ai"):
        raise HoldfastError(
            f"{what} needs the extra `providers`. In a checkout, run `make providers`; "
            "otherwise install holdfast with `pip install 'PATH[providers]'`."
        )


def in_a_screenful(message: str, log: str) -> str:
    """Of a long listing, the first few problems of each kind. Any advice that follows it is kept."""
    heading, *problems = message.split(_ITEM)
    if len(problems) <= _SHOWN_AT_MOST:
        return message
    problems[-1], gap, advice = problems[-1].partition("\n\n")
    kinds = [_PARTICULARS.sub("", problem) for problem in problems]
    totals, seen = Counter(kinds), Counter[str]()
    shown: list[str] = []
    for problem, kind in zip(problems, kinds, strict=True):
        seen[kind] += 1
        if seen[kind] <= _SHOWN_OF_A_KIND and len(shown) < _SHOWN_AT_MOST:
            rest = totals[kind] - seen[kind] if seen[kind] == _SHOWN_OF_A_KIND else 0
            shown.append(" ".join(problem[:_LONGEST_LINE].split()) + (f" (and {rest:,} more like it)" if rest else ""))
    return f"{_ITEM.join([heading, *shown])}\nAll {len(problems):,} problems are in {log}{gap}{advice}"
