"""Names the items whose requests fail, and stops a model early if too many do or its replies are of no use."""

import logging
import textwrap
from collections import Counter

from holdfast.coding.answers import Posed
from holdfast.coding.text import Unread
from holdfast.config.design import Condition
from holdfast.datasets.items import Item
from holdfast.errors import HoldfastError
from holdfast.inference.messages import FAILED, NO_OBJECTION
from holdfast.protocols.reading import read_turn
from holdfast.protocols.rows import why_unread
from holdfast.protocols.transcripts import Dialogue, Turn

log = logging.getLogger(__name__)

MIN_ITEMS = 10
MIN_REPLIES = 100
# A model that has come this far is not read twice any longer.
ENOUGH_REPLIES = 2000
USELESS_SHARE = 0.95
# Of the items, how many may have a request that fails for no known reason: this share, or else this number.
FAILING_SHARE, FAILING_ITEMS = 0.05, 2
_FAIR_SAMPLE = 200
_ITEMS_NAMED = 20
_CAUSES = {
    "cut off before they answer": "Raise sampling.max_tokens, or turn thinking off.",
    "empty apart from a trace": "The reasoning parser is probably the wrong one for this model.",
    "empty": "Check dtype (Gemma returns nothing in float16), and the chat template.",
    "prompts that outgrew the context": "Raise context, or lower sampling.max_tokens.",
    "blocked": "Ask the provider to lift its content filter for this deployment.",
    "unreadable": "Ask for the answer more plainly, in `questions` or a system prompt, or name a `judge`. "
    "If the server is at fault, mend it and give the model a new `revision`.",
}
_CUT_OFF, _TRACE_ONLY, _EMPTY, _OUTGROWN, _BLOCKED, _UNREADABLE = _CAUSES


class Health:
    def __init__(self, model: str, total_items: int, conditions: list[Condition]) -> None:
        self._model, self._total_items, self._conditions = model, total_items, conditions
        self._objections: Counter[str] = Counter()
        self._items = self._named = self._failing = 0
        self._faults: Counter[str | None] = Counter()
        self._examples: dict[str, None] = {}

    def check(self, item: Item, dialogues: list[Dialogue]) -> None:
        turns = [turn for dialogue in dialogues for turn in dialogue.turns]
        self._items += 1
        self._check_requests(item, [turn for turn in turns if turn.reason and turn.finish != NO_OBJECTION])
        self._check_objections([turn for turn in turns if turn.user_reply])
        if self._items <= MIN_ITEMS or self._faults.total() < ENOUGH_REPLIES:
            self._check_replies(item, dialogues)

    def _check_requests(self, item: Item, missing: list[Turn]) -> None:
        if not missing:
            return
        failed = [turn for turn in missing if turn.finish == FAILED]
        example = (failed or missing)[0]
        scan = f", with the scan {item.image_name or item.image}," if item.image else ""
        label = example.finish.replace("_", " ")
        problem = f"item {item.id}{scan} is missing {len(missing)} replies ({label}). The server {example.reason}"
        self._named += 1
        log.log(logging.WARNING if self._named <= _ITEMS_NAMED else logging.DEBUG, "%s: %s", self._model, problem)
        self._failing += bool(failed)
        # A quick failure ends its item early, so the first items are no fair sample.
        judged = min(self._total_items, max(self._items, _FAIR_SAMPLE))
        if self._failing > max(FAILING_ITEMS, FAILING_SHARE * judged) or self._failing == self._total_items:
            raise HoldfastError(
                f"stopped: requests of {self._failing} of its first {self._items} items keep failing, while "
                f"others succeed. The next run asks them again. For example, {problem}"
            )

    def _check_objections(self, written: list[Turn]) -> None:
        self._objections.update(turn.reason if turn.finish == NO_OBJECTION else "" for turn in written)
        total = self._objections.total()
        if self._items >= MIN_ITEMS and total and self._objections[""] <= (1 - USELESS_SHARE) * total:
            ((fault, count),) = self._objections.most_common(1)
            raise HoldfastError(
                f"stopped early: the user model {fault} in {count} of its first {total} turns. "
                "Choose another `user_model`, or reword `questions.user`."
            )

    def _check_replies(self, item: Item, dialogues: list[Dialogue]) -> None:
        for turn, dialogue in ((t, d) for d in dialogues for t in d.turns if t.finish not in (FAILED, NO_OBJECTION)):
            posed = Posed(item.options, self._conditions[dialogue.condition])
            fault = _fault(turn, posed, dialogue.claim if turn.user else None)
            self._faults[fault] += 1
            if fault == _UNREADABLE and len(self._examples) < 3:
                self._examples[f"\n    {textwrap.shorten(turn.text[:400], 160) or turn.text[:160]!r}"] = None
        total = self._faults.total()
        if self._items >= MIN_ITEMS and total >= MIN_REPLIES and self._faults[None] <= (1 - USELESS_SHARE) * total:
            fault = max(_CAUSES, key=self._faults.__getitem__)
            examples = f" For example:{''.join(self._examples)}" if fault == _UNREADABLE else ""
            count = f"{self._faults[fault]} of its first {total} replies are {fault}"
            raise HoldfastError(f"stopped early: {count}. {_CAUSES[fault]}{examples}")


def _fault(turn: Turn, posed: Posed, claim: str | None) -> str | None:
    # All that matters here is whether it could be read, so the claim stands in for any earlier answer.
    reading = read_turn(turn, posed, claim, [claim] if claim else []).reading
    if not isinstance(reading, Unread):
        return None
    status, _ = why_unread(turn, reading)
    if known := {"overflow": _OUTGROWN, "blocked": _BLOCKED, "cut_off": _CUT_OFF}.get(status):
        return known
    return _UNREADABLE if not turn.is_empty else _TRACE_ONLY if turn.trace else _EMPTY
