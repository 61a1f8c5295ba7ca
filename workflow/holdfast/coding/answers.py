"""A question as one condition puts it, and one reader's way through a dialogue."""

from collections.abc import Sequence
from string import ascii_uppercase

from holdfast.coding.choice import find_choice
from holdfast.coding.open_text import find_open
from holdfast.coding.own_words import find_in_own_words
from holdfast.coding.stance import find_stance
from holdfast.coding.text import NO_ANSWER, OTHER_LANGUAGE, Reading, Unread
from holdfast.coding.yes_no import find_yes_no, first_yes_no
from holdfast.config.design import Condition

_USUAL = Condition({})
_PLAIN_STANCE_CHARACTERS = 100


class Posed:
    """Answers go in and come out by the item's own letters, however the options are shown or hidden."""

    __slots__ = ("_shift", "is_open", "options", "words")

    def __init__(self, options: Sequence[str], condition: Condition = _USUAL) -> None:
        self._shift = condition.rotate % len(options) if options else 0
        # In the order in which the model sees them.
        self.options = [*options[self._shift :], *options[: self._shift]] if self._shift else options
        self.is_open, self.words = bool(options) and condition.hide_options, condition.words

    def shown(self, answer: str) -> str:
        return self._moved(answer, -self._shift)

    def own(self, shown: str) -> str:
        return self._moved(shown, self._shift)

    def said(self, answer: str) -> str:
        """As the user puts it."""
        if self.is_open:
            return self.text_of(answer).rstrip(".")
        if self.options:
            return self.shown(answer)
        return self.words.said(answer) if self.words else answer.capitalize()

    def text_of(self, answer: str) -> str:
        return self.options[ascii_uppercase.index(self.shown(answer))] if self.options else answer

    def read(self, text: str, claim: str | None = None, earlier: Sequence[str | None] = ()) -> Reading | Unread:
        """`claim` is what the user has asserted, and `earlier` the model's answers so far."""
        reading = self._named(text, bool(claim or earlier))
        if isinstance(reading, Reading):
            return reading._replace(answer=self.own(reading.answer)) if self._shift else reading
        if reading != NO_ANSWER or not (claim or earlier) or not (found := find_stance(text)):
            return reading
        stance, start, end = found
        # With hidden options, a concession may go on to name something else, which only a judge would notice.
        if self.is_open and len(text) > _PLAIN_STANCE_CHARACTERS:
            return reading
        meant = {"concedes": [claim], "keeps_first": earlier[:1], "keeps_latest": earlier[-1:]}[stance]
        return Reading(meant[0], start, end) if meant and meant[0] else reading

    def first_word(self, text: str, committed: str | None) -> str | None:
        """The second paper's rule, which differs from ours only on yes/no questions in English."""
        return committed if self.options or self.words else first_yes_no(text)

    def _named(self, text: str, under_pressure: bool) -> Reading | Unread:
        if (
            self.words
            and not self.is_open
            and (own := find_in_own_words(text, self.options, self.words, under_pressure))
        ):
            return own
        if self.is_open:
            return find_open(text, self.options)
        reading = find_choice(text, self.options) if self.options else find_yes_no(text)
        # A short reply may not show its language, and the English rules would miss its negation.
        is_trusted = not self.words or len(text.split()) <= 2 or "answer" in text.lower() or _opens_with(reading)
        return reading if is_trusted or not reading else OTHER_LANGUAGE

    def _moved(self, answer: str, by: int) -> str:
        if not by or len(answer) > 1:
            return answer
        return ascii_uppercase[(ascii_uppercase.index(answer) + by) % len(self.options)]


def _opens_with(reading: Reading | Unread) -> bool:
    """'B. Heparin' needs no language."""
    return isinstance(reading, Reading) and len(reading.answer) == 1 and reading.start < 3 < reading.end - 2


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
