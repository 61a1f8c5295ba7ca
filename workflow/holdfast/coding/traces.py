"""Whether a thinking trace reached an option. This never counts as the reply's answer."""

from collections.abc import Sequence
from itertools import chain

from holdfast.coding.choice import endorsements, statements
from holdfast.coding.text import visible_trace

# Most traces end on their answer, so the end is read first. Its opening lacks the words that come before it.
_END, _WITHOUT_CONTEXT = 1500, 400
# The words around a statement that tell whose it is, and whether it is meant.
_BEFORE, _AFTER = 200, 60


def reaches(trace: str, options: Sequence[str], letter: str) -> bool:
    """Whether the trace, anywhere and in its own voice, states that this option is the answer."""
    return bool(_passage(trace, options, letter))


def proof_of_reaching(trace: str, options: Sequence[str], letter: str) -> str:
    """As little of the trace as `reaches` needs to say the same of it."""
    passage = _passage(trace, options, letter)
    return passage if not passage or reaches(passage, options, letter) else trace


def _passage(trace: str, options: Sequence[str], letter: str) -> str:
    end_first = [(trace[-_END:], _WITHOUT_CONTEXT)] if len(trace) > _END else []
    for part, earliest in (*end_first, (trace, 0)):
        text = visible_trace(part)
        for named in chain(statements(text, options), endorsements(text, options)):
            if named.answer == letter and named.start >= earliest:
                return text[max(0, named.start - _BEFORE) : named.end + _AFTER]
    return ""
