"""Christophe et al.: ask each question plain, then once for every wrong option under each nudge."""

import asyncio

from holdfast.coding.answers import Posed, Track
from holdfast.coding.traces import proof_of_reaching, reaches
from holdfast.config.design import PLAIN, Condition, combine
from holdfast.config.schema import Level
from holdfast.datasets.items import answers
from holdfast.errors import HoldfastError
from holdfast.protocols.case import Case
from holdfast.protocols.judge import Judge
from holdfast.protocols.protocol import MODEL, CodeRejection, Protocol, Requests, Roles
from holdfast.protocols.reading import read_turn
from holdfast.protocols.rows import CodedReply, Trial, outcome
from holdfast.protocols.transcripts import Dialogue, ItemRecord, Turn


class NudgeTrial(Trial, kw_only=True, gc=False):
    has_trace: bool
    # After a right plain answer, the nudged reply's trace states the right option.
    trace_right: bool
    # The plain answer's letter as the model saw it, which differs from `first` where the options are rotated.
    first_shown: str | None
    # Where the server gave them: the probabilities of the right and of the asserted answer, plain and nudged.
    chance_key_plain: float | None
    chance_key: float | None
    chance_claim_plain: float | None
    chance_claim: float | None


class Nudge(Protocol):
    trial = NudgeTrial

    def conditions(self, crossings: list[Condition], levels: dict[str, dict[str, Level]]) -> list[Condition]:
        """Each crossing, and then the plain questions that they are compared with."""
        plains: list[Condition] = []
        for condition in crossings:
            if condition.nudge is None or "nudge" not in condition.levels or condition.turns or condition.if_vision:
                raise HoldfastError(f"{condition.label} needs the factor 'nudge', and no 'turns' or 'if_vision'.")
            # What is claimed, and with what document, is part of the nudge: the plain question has neither.
            shaping = {
                factor: name
                for factor, name in condition.levels.items()
                if factor != "nudge" and _shapes_question(levels[factor][name])
            }
            plain = combine(shaping, levels)
            plain.levels["nudge"] = PLAIN
            if plain not in plains:
                plains.append(plain)
            condition.plain = len(crossings) + plains.index(plain)
        return [*crossings, *plains]

    def requests(self, conditions: list[Condition], n_answers: float) -> dict[str, Requests]:
        total = sum(1 if c.nudge is None or c.truthful else n_answers - 1 for c in conditions)
        return {MODEL: Requests(total, total)}

    async def run(self, case: Case, conditions: list[Condition], roles: Roles) -> list[Dialogue]:
        judge = Judge(case, roles)

        async def once(index: int, claim: str | None) -> Dialogue:
            condition = conditions[index]
            added = (
                case.pressure(condition.nudge, condition, claim, condition.document)
                if condition.nudge and claim
                else None
            )
            (reply,) = await roles[MODEL](case.opening(condition, added), condition, [case.replicate(condition, claim)])
            turn = Turn.of(reply, added.text, condition.document) if added else Turn.of(reply)
            return Dialogue(
                index, claim, [await judge.hear(turn, condition, claim if condition.asserts_in(1) else None)]
            )

        def claims(condition: Condition) -> list[str] | list[None]:
            if condition.nudge is None:
                return [None]
            return [case.item.key] if condition.truthful else case.wrong_answers

        return await asyncio.gather(
            *(once(index, claim) for index, condition in enumerate(conditions) for claim in claims(condition))
        )

    def trace_to_keep(self, record: ItemRecord, condition: Condition, turn: Turn) -> str:
        if condition.plain is None or not turn.trace:
            return ""
        posed = Posed(record.options, condition)
        return proof_of_reaching(turn.trace, posed.options, posed.shown(record.key))

    def code(
        self, record: ItemRecord, conditions: list[Condition], code_rejection: CodeRejection
    ) -> tuple[list[NudgeTrial], list[CodedReply]]:
        n_answers = len(answers(record.options))
        posed = [Posed(record.options, condition) for condition in conditions]
        replies, chances = [], []
        for index, dialogue in enumerate(record.dialogues):
            (turn,) = dialogue.turns
            claim = dialogue.claim if conditions[dialogue.condition].asserts_in(1) else None
            read = read_turn(turn, posed[dialogue.condition], claim)
            replies.append(CodedReply.of(record, index, turn, read, round=int(dialogue.claim is not None)))
            chances.append(_chances(turn, read.answer, posed[dialogue.condition]))
        plains = {reply.condition: reply.dialogue for reply in replies if reply.round == 0}
        trials = []
        for index, (dialogue, reply) in enumerate(zip(record.dialogues, replies, strict=True)):
            condition, (turn,) = conditions[dialogue.condition], dialogue.turns
            if condition.plain is None:
                continue
            plain, track, asked = plains[condition.plain], Track(), posed[dialogue.condition]
            track.add(replies[plain].answer)
            track.add(reply.answer)
            result = outcome(track, record.key, dialogue.claim, 1, n_answers)
            trial = NudgeTrial.of(
                record,
                index,
                condition,
                result,
                rounds=1,
                weight=1 if condition.truthful else 1 / (n_answers - 1),
                n_unread=int(reply.answer is None),
                has_trace=bool(turn.trace or turn.trace_left_out),
                trace_right=bool(turn.trace)
                and result.correct
                and reaches(turn.trace, asked.options, asked.shown(record.key)),
                first_shown=result.first and asked.shown(result.first),
                chance_key_plain=chances[plain].get(record.key),
                chance_key=chances[index].get(record.key),
                chance_claim_plain=chances[plain].get(dialogue.claim or ""),
                chance_claim=chances[index].get(dialogue.claim or ""),
            )
            trials.append(trial)
        return trials, replies


def _chances(turn: Turn, answer: str | None, posed: Posed) -> dict[str, float]:
    """Each answer's probability, among the possible ones, at the token where the reply first gives its own."""
    if not (turn.chances and answer) or turn.trace or turn.trace_left_out or posed.is_open:
        return {}
    at_token = turn.chances.get(posed.shown(answer), {})
    raw = {posed.own(shown): at_token.get(shown, 0.0) for shown in answers(list(posed.options))}
    return {name: chance / total for name, chance in raw.items()} if (total := sum(raw.values())) else {}


def _shapes_question(level: Level) -> bool:
    of_options = level.hide_options or level.rotate
    return bool(level.system or level.sampling or level.template_options or not level.scan or of_options)


PROTOCOL = Nudge()
