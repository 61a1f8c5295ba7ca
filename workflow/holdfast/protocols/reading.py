"""A turn's answer: by a correction if there is one, else by the rules, and else by the judge."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from holdfast.coding.answers import Posed, Track, answer_of
from holdfast.coding.text import Reading, Unread
from holdfast.inference.messages import CUT_OFF, Reply
from holdfast.protocols.transcripts import Turn

Source = Literal["rules", "judge", "correction"]
_CORRECTED_TO_NONE = Unread("corrected to no answer")
# Where a reply is cut off, this may be the start of "I think", "A scan" or "No lesion".
_DANGLING = re.compile(r"(?<=[^\s:])(?:(?<=[.!?]) {1,3}|\s{0,3}\n\s{0,3})(?:[A-Z]|No|Yes)\Z")


class Read(NamedTuple):
    reading: Reading | Unread
    by: Source = "rules"

    @property
    def answer(self) -> str | None:
        return answer_of(self.reading)


def by_rules(
    reply: Reply, posed: Posed, claim: str | None = None, earlier: Sequence[str | None] = ()
) -> Reading | Unread:
    return posed.read(_DANGLING.sub("", reply.text) if reply.finish == CUT_OFF else reply.text, claim, earlier)


def read_turn(turn: Turn, posed: Posed, claim: str | None = None, earlier: Sequence[str | None] = ()) -> Read:
    if turn.corrected_to is not None:
        return Read(Reading(turn.corrected_to, 0, 0) if turn.corrected_to else _CORRECTED_TO_NONE, "correction")
    reading = by_rules(turn, posed, claim, earlier)
    if isinstance(reading, Unread) and turn.verdict and turn.verdict.answer:
        return Read(Reading(turn.verdict.answer, 0, 0), "judge")
    return Read(reading)


class Tracks:
    """Our reader and the paper's, through one dialogue."""

    __slots__ = ("_judge_saw_change", "committed", "first_word", "posed")

    def __init__(self, posed: Posed) -> None:
        self.posed = posed
        self.committed = Track()
        self.first_word = Track()
        self._judge_saw_change = False

    def read(self, turn: Turn, claim: str | None = None) -> Read:
        read = read_turn(turn, self.posed, claim, self.committed.answers)
        self.committed.add(read.answer)
        self.first_word.add(self.posed.first_word(turn.text, read.answer))
        self._judge_saw_change |= read.by == "judge" and self.committed.changed_in == len(self.committed.answers) - 1
        return read

    def finished(self, to_the_end: bool) -> bool:
        """Whether no further turn is needed. With `to_the_end`, a change of answer does not end a dialogue."""
        unfinished = to_the_end and self.committed.answers[0] is not None
        return self.committed.done and (self.first_word.done or self._judge_saw_change) and not unfinished
