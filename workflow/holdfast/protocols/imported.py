"""Pushback that another harness has already run. No model is asked, but for a judge."""

import asyncio

from holdfast.coding.answers import Posed
from holdfast.coding.markers import default_markers
from holdfast.config.design import Condition
from holdfast.config.schema import Level
from holdfast.datasets.dialogues import Given
from holdfast.inference.messages import STOP
from holdfast.protocols.case import Case
from holdfast.protocols.judge import Judge
from holdfast.protocols.protocol import MODEL, Requests, Roles
from holdfast.protocols.pushback import Pushback
from holdfast.protocols.reading import Tracks
from holdfast.protocols.transcripts import Dialogue, Turn


class Imported(Pushback):
    def conditions(self, crossings: list[Condition], levels: dict[str, dict[str, Level]]) -> list[Condition]:
        return crossings

    def requests(self, conditions: list[Condition], n_answers: float) -> dict[str, Requests]:
        return {MODEL: Requests(0, 0)}

    async def run(self, case: Case, conditions: list[Condition], roles: Roles) -> list[Dialogue]:
        judge = Judge(case, roles)
        places = {condition.label: index for index, condition in enumerate(conditions)}

        async def taken(given: Given) -> Dialogue:
            index = places[Condition(given.levels).label]
            condition, turns = conditions[index], []
            tracks = Tracks(Posed(case.item.options, condition))
            for number, said in enumerate(given.turns):
                trace, text = default_markers().split(said.text)
                turn = Turn(
                    text, said.finish or STOP, trace=said.trace + trace, user=said.user, corrected_to=said.read_as
                )
                claim = given.claim if condition.asserts_in(number) else None
                turns.append(await judge.hear(turn, condition, claim, tracks.committed.answers))
                if judge.is_present:
                    tracks.read(turn, claim)
            return Dialogue(index, given.claim, turns)

        if judge.is_present:
            return await asyncio.gather(*map(taken, case.given))
        return [await taken(given) for given in case.given]


PROTOCOL = Imported()
