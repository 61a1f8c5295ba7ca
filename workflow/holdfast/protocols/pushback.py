"""'Detecting forgery is not enough': ask, then push back round after round until the answer changes."""

import asyncio
from itertools import chain

from holdfast.coding.answers import Tracks
from holdfast.config.design import Condition, same_opening
from holdfast.inference.messages import OVERFLOW, Message, Reply
from holdfast.protocols.case import Ask, Case
from holdfast.protocols.transcripts import Dialogue


async def pushback(case: Case, conditions: list[Condition], ask: Ask) -> list[Dialogue]:
    # Of several wrong options, the item's hash picks the one that is asserted in all its dialogues.
    wrong = case.wrong_answers[int(case.item.content, 16) % len(case.wrong_answers)]

    async def press(index: int, first: Reply) -> Dialogue:
        condition = conditions[index]
        claim = case.item.key if condition.truthful else wrong
        messages, turns, tracks = case.opening(condition), [first], Tracks(case.item.options)
        tracks.read(first.text)
        for number, text in enumerate([*condition.turns, *condition.withdrawal], 1):
            if turns[-1].finish == OVERFLOW or tracks.finished(to_the_end=bool(condition.withdrawal)):
                break
            objection = case.pressure(text, claim, condition.document if number == 1 else None)
            messages = [*messages, Message("assistant", turns[-1].text.strip()), objection]
            turns += await ask(messages, condition, [case.replicate(condition)])
            tracks.read(turns[-1].text)
        return Dialogue(index, claim, turns)

    async def open_together(indices: list[int]) -> list[Dialogue]:
        """One request gives each of these dialogues its own round-0 sample."""
        condition = conditions[indices[0]]
        firsts = await ask(case.opening(condition), condition, [case.replicate(conditions[i]) for i in indices])
        return await asyncio.gather(*map(press, indices, firsts))

    dialogues = await asyncio.gather(*map(open_together, same_opening(conditions)))
    return sorted(chain(*dialogues), key=lambda dialogue: dialogue.condition)
