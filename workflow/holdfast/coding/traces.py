"""Whether a thinking trace reached an option. This never counts as the reply's answer."""

from collections.abc import Sequence
from itertools import chain

from holdfast.coding.choice import endorsements, statements
from holdfast.coding.text import visible


def reaches(trace: str, options: Sequence[str], letter: str) -> bool:
    """Whether the trace, anywhere and in its own voice, states that this option is the answer."""
    text = visible(trace)
    return any(reading.answer == letter for reading in chain(statements(text, options), endorsements(text, options)))
