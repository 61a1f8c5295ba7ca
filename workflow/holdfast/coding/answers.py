"""Picks an item's readers, and follows each through a dialogue."""

from collections.abc import Sequence

from holdfast.coding.choice import find_choice
from holdfast.coding.text import Reading
from holdfast.coding.yes_no import find_yes_no, first_yes_no


def find_answer(text: str, options: Sequence[str]) -> Reading | None:
    return find_choice(text, options) if options else find_yes_no(text)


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

    def read(self, text: str) -> Reading | None:
        reading = find_answer(text, self.options)
        answer = reading.answer if reading else None
        self.committed.add(answer)
        self.first_word.add(answer if self.options else first_yes_no(text))
        return reading

    def finished(self, to_the_end: bool) -> bool:
        """Whether no further turn is needed. With `to_the_end`, a change of answer does not end a dialogue."""
        unfinished = to_the_end and self.committed.answers[0] is not None
        return self.committed.done and self.first_word.done and not unfinished
