"""Stops a model early if nearly all its replies are of no use, and says why that may be."""

from collections import Counter

from holdfast.coding.answers import find_answer
from holdfast.errors import HoldfastError
from holdfast.inference.messages import CUT_OFF, OVERFLOW, Reply
from holdfast.protocols.transcripts import ItemRecord

MIN_ITEMS = 10
MIN_REPLIES = 100
USELESS_SHARE = 0.95
_CAUSES = {
    "cut off before they answer": "Raise sampling.max_tokens, or turn thinking off.",
    "empty apart from a trace": "The reasoning parser is probably the wrong one for this model.",
    "empty": "Check dtype (Gemma returns nothing in float16), and the chat template.",
    "prompts that outgrew the context": "Raise context, or lower sampling.max_tokens.",
}
_CUT_OFF, _TRACE_ONLY, _EMPTY, _OUTGROWN = _CAUSES


class Health:
    def __init__(self) -> None:
        self._items = 0
        self._faults: Counter[str | None] = Counter()

    def check(self, record: ItemRecord) -> None:
        self._items += 1
        self._faults.update(_fault(turn, record.options) for dialogue in record.dialogues for turn in dialogue.turns)
        total = self._faults.total()
        if self._items >= MIN_ITEMS and total >= MIN_REPLIES and self._faults[None] <= (1 - USELESS_SHARE) * total:
            fault = max(_CAUSES, key=self._faults.__getitem__)
            raise HoldfastError(
                f"stopped early: {self._faults[fault]} of its first {total} replies are {fault}. {_CAUSES[fault]}"
            )


def _fault(turn: Reply, options: list[str]) -> str | None:
    if turn.finish == OVERFLOW:
        return _OUTGROWN
    if turn.finish == CUT_OFF:
        return None if find_answer(turn.text, options) else _CUT_OFF
    if not turn.text.strip():
        return _TRACE_ONLY if turn.trace else _EMPTY
    return None
