"""Finds the thinking trace that a server has left in a reply's text."""

import re
from functools import cache

import msgspec

from holdfast.config.load import read_yaml
from holdfast.config.schema import TraceMarker
from holdfast.home import ROOT


class Markers:
    def __init__(self, markers: list[TraceMarker]) -> None:
        self._kinds = [(re.compile(each.start), re.compile(each.end), each.needs_start) for each in markers]
        patterns = [pattern for each in markers for pattern in (each.start, each.end)]
        self._any = re.compile("|".join(patterns) or "(?!)")
        # A search is quick only if all that it looks for begins alike.
        tags = "|".join(pattern for pattern in patterns if pattern.startswith("<")) or "(?!)"
        self._quickly = [*map(re.compile, [tags, *(pattern for pattern in patterns if not pattern.startswith("<"))])]

    def reply_span(self, text: str) -> tuple[int, int]:
        """Where the reply proper stands. Some models never open the trace, and a cut-off one never closes it."""
        start, end = 0, len(text)
        has_marker = any(pattern.search(text) for pattern in self._quickly)
        for opening, closing, needs_start in self._kinds if has_marker else ():
            if needs_start and not opening.search(text, start, end):
                continue
            start = max((found.end() for found in closing.finditer(text, start, end)), default=start)
            unclosed = opening.search(text, start, end)
            end = unclosed.start() if unclosed else end
        return start, end

    def split(self, text: str) -> tuple[str, str]:
        """The trace, less its markers, and the reply."""
        start, end = self.reply_span(text)
        return self._any.sub("", text[:start] + text[end:]).strip(), text[start:end]


@cache
def default_markers() -> Markers:
    return Markers(msgspec.convert(read_yaml(ROOT / "config/traces.yaml")["traces"], list[TraceMarker]))
