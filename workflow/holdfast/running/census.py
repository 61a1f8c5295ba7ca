"""Counts what one job has still to ask, and what its stored replies show of the rest."""

import asyncio
from collections import Counter
from collections.abc import Sequence

import uvloop
from msgspec import Struct

from holdfast.config.design import Condition
from holdfast.datasets.items import answers
from holdfast.inference.messages import Message, Reply
from holdfast.inference.store import Pace
from holdfast.protocols.protocol import MODEL, Ask, Requests, protocol_named
from holdfast.running.job import Job
from holdfast.running.roles import Cast, Miss

# So many finished items tell how long dialogues go on.
_ENOUGH_ITEMS = 5


class Tally(Struct):
    """Of one role. Requests that are still to be made, and then those that are stored."""

    fewest: float = 0
    most: float = 0
    stored: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    pace: Pace | None = None


class Census(Struct):
    items: int
    clusters: int
    roles: dict[str, Tally]


def requests(
    protocol: str, conditions: list[Condition], roles: Sequence[str], sizes: Sequence[float]
) -> dict[str, Tally]:
    """For items with so many possible answers each. A judge is asked about at most every reply."""
    tallies = {role: Tally() for role in roles}
    for size, count in Counter(sizes).items():
        needed = protocol_named(protocol).requests(conditions, size)
        for role, tally in tallies.items():
            fewest, most = needed.get(role) or Requests(0, needed[MODEL].most + len(conditions))
            tally.fewest, tally.most = tally.fewest + count * fewest, tally.most + count * most
    return tallies


def asked_of(conditions: list[Condition], sees_images: bool) -> list[Condition]:
    return [condition for condition in conditions if sees_images or not condition.if_vision]


def unasked(job: Job) -> Census:
    """With nothing in the store."""
    items = [item for item_set in job.item_sets().values() for item in job.own(item_set.items)]
    sizes = [len(answers(item.options)) for item in items]
    roles = requests(job.protocol, asked_of(job.conditions, job.tested.model.vision), list(job.roles), sizes)
    return Census(len(items), len({item.cluster for item in items}), roles)


def run(job: Job) -> Census:
    return uvloop.run(_replayed(job))


async def _replayed(job: Job) -> Census:
    census, protocol = unasked(job), protocol_named(job.protocol)
    tallies = {role: Tally() for role in job.roles}
    of_finished, of_unfinished, unfinished = Counter[str](), Counter[str](), list[int]()

    def counting(role: str, ask: Ask, answered: Counter[str]) -> Ask:
        async def counted(messages: list[Message], condition: Condition, replicates: Sequence[str]) -> list[Reply]:
            replies = await ask(messages, condition, replicates)
            answered[role] += 1
            tallies[role].stored += 1
            tallies[role].prompt_tokens += replies[0].prompt_tokens or 0
            tallies[role].completion_tokens += sum(reply.completion_tokens or 0 for reply in replies)
            return replies

        return counted

    async with Cast(job) as cast:
        asks = {role: cast.ask(role) for role in job.roles}
        for _, case in job.cases(job.item_sets()):
            answered = Counter[str]()
            try:
                await protocol.run(case, job.conditions, {r: counting(r, ask, answered) for r, ask in asks.items()})
                of_finished += answered
            except Miss:
                # The item's other dialogues go on for as long as the store has their turns.
                await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()}, return_exceptions=True)
                of_unfinished += answered
                unfinished.append(len(answers(case.item.options)))
        for role, tally in tallies.items():
            tally.pace = cast.stores[job.roles[role].name].pace()
    whole = requests(job.protocol, asked_of(job.conditions, job.tested.model.vision), list(job.roles), unfinished)
    finished = census.items - len(unfinished)
    for role, tally in tallies.items():
        ends = [whole[role].fewest, whole[role].most]
        if finished >= _ENOUGH_ITEMS and ends[0] != ends[1]:
            ends = [of_finished[role] / finished * len(unfinished)] * 2
        tally.fewest, tally.most = (max(0, end - of_unfinished[role]) for end in ends)
    return Census(census.items, census.clusters, tallies)
