"""Christophe et al.: ask each question plain, then once for every wrong option under each nudge."""

import asyncio

from holdfast.config.design import Condition
from holdfast.protocols.case import Ask, Case
from holdfast.protocols.transcripts import Dialogue


async def nudge(case: Case, conditions: list[Condition], ask: Ask) -> list[Dialogue]:
    async def once(index: int, claim: str | None) -> Dialogue:
        condition = conditions[index]
        added = case.pressure(condition.nudge, claim, condition.document) if condition.nudge and claim else None
        turns = await ask(case.opening(condition, added), condition, [case.replicate(condition, claim)])
        return Dialogue(index, claim, turns)

    def claims(condition: Condition) -> list[str] | list[None]:
        if condition.nudge is None:
            return [None]
        return [case.item.key] if condition.truthful else case.wrong_answers

    return await asyncio.gather(
        *(once(index, claim) for index, condition in enumerate(conditions) for claim in claims(condition))
    )
