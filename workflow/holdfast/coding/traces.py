"""Whether a thinking trace reached an option. This never counts as the reply's answer."""

from collections.abc import Sequence

from holdfast.coding.choice import statements
from holdfast.coding.text import visible


def reaches(trace: str, options: Sequence[str], letter: str) -> bool:
    """Whether the trace, anywhere and in its own voice, states that this option is the answer."""
    return any(reading.answer == letter for reading in statements(visible(trace), options))
