"""The heading and the meaning of each column, for a reader of the report."""

import re
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import NamedTuple

from holdfast.analysis.display import words
from holdfast.config.load import read_yaml


class Term(NamedTuple):
    heading: str
    meaning: str = ""
    is_share: bool = True


@cache
def _terms() -> dict[str, Term]:
    entries = read_yaml(Path(__file__).with_name("assets") / "terms.yaml")
    return {name: Term(heading, meaning, not plain) for name, (heading, meaning, *plain) in entries.items()}


def term(column: str, factors: Collection[str] = (), levels: Collection[str] = ()) -> Term:
    """A column of an excerpt begins with a level. One that nobody has defined is headed by its own name."""
    if column in factors:
        return Term(words(column).capitalize(), "Which variant was used.")
    if column in _terms():
        return _terms()[column]
    for level in sorted(levels, key=len, reverse=True):
        if column.startswith(f"{level}_") and (inner := term(column.removeprefix(f"{level}_"))).meaning:
            return inner._replace(heading=f"{inner.heading}: {words(level)}")
    for pattern, found in _terms().items():
        if "*" in pattern and (match := re.fullmatch(pattern.replace("*", "(.+)"), column)):
            part = _terms()[match[1]].heading if pattern.startswith("*") and match[1] in _terms() else words(match[1])
            return found._replace(heading=found.heading.replace("*", part))
    return Term(words(column).capitalize())
