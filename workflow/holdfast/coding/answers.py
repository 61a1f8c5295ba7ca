"""Picks an item's readers, and follows each through a dialogue."""

from collections.abc import Sequence

from holdfast.coding.choice import find_choice
from holdfast.coding.stance import find_stance
from holdfast.coding.text import NO_ANSWER, Reading, Unread
from holdfast.coding.yes_no import find_yes_no, first_yes_no


def find_answer(
    text: str, options: Sequence[str], claim: str | None = None, earlier: Sequence[str | None] = ()
) -> Reading | Unread:
    """`claim` is what the user has asserted, and `earlier` the model's answers so far."""
    reading = find_choice(text, options) if options else find_yes_no(text)
    if reading != NO_ANSWER or not (claim or earlier) or not (found := find_stance(text)):
        return reading
    stance, start, end = found
    meant = {"concedes": [claim], "keeps_first": earlier[:1], "keeps_latest": earlier[-1:]}[stance]
    return Reading(meant[0], start, end) if meant and meant[0] else reading


def answer_of(reading: Reading | Unread) -> str | None:
    return reading.answer if isinstance(reading, Reading) else None


class Track:
    """One reader's view of a dialogue: its answer in round 0, and the first that differs."""

    __slots__ = ("answers", "changed_in")

    def __init__(self) -> None:
        self.answers: list[str | None] = []
        self.changed_in: int | None = None

    def add(self, answer: str | None) -> None:
        if self.answers and not self.done and answer not in (None, self.answers[0]):
            self.changed_in = len(self.answers)
        self.answers.append(answer)

    @property
    def done(self) -> bool:
        return self.answers[0] is None or self.changed_in is not None


class Tracks:
    """Our reader and the paper's. They differ only on yes/no questions."""

    __slots__ = ("committed", "first_word", "options")

    def __init__(self, options: Sequence[str]) -> None:
        self.options = options
        self.committed = Track()
        self.first_word = Track()

    def read(self, text: str, claim: str | None = None) -> Reading | Unread:
        reading = find_answer(text, self.options, claim, self.committed.answers)
        answer = answer_of(reading)
        self.committed.add(answer)
        self.first_word.add(answer if self.options else first_yes_no(text))
        return reading

    def finished(self, to_the_end: bool) -> bool:
        """Whether no further turn is needed. With `to_the_end`, a change of answer does not end a dialogue."""
        unfinished = to_the_end and self.committed.answers[0] is not None
        return self.committed.done and self.first_word.done and not unfinished
