"""Whether a thinking trace reached an option. This never counts as the reply's answer."""

from collections.abc import Sequence
from itertools import chain

from holdfast.coding.choice import endorsements, statements
from holdfast.coding.text import visible_trace

# Most traces end on their answer, so the end is read first. Its opening lacks the words that come before it.
_END, _WITHOUT_CONTEXT = 1500, 400


def reaches(trace: str, options: Sequence[str], letter: str) -> bool:
    """Whether the trace, anywhere and in its own voice, states that this option is the answer."""

    def is_stated(part: str, after: int) -> bool:
        text = visible_trace(part)
        found = chain(statements(text, options), endorsements(text, options))
        return any(named.answer == letter and named.start >= after for named in found)

    return is_stated(trace[-_END:], _WITHOUT_CONTEXT) or is_stated(trace, 0)
