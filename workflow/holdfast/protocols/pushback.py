"""'Detecting forgery is not enough': ask, then push back round after round until the answer changes."""

import asyncio
from itertools import chain, pairwise
from typing import NamedTuple

from holdfast.coding.answers import Posed
from holdfast.coding.text import Rejection
from holdfast.config.design import Condition, same_opening
from holdfast.config.schema import Level
from holdfast.datasets.items import answers
from holdfast.errors import HoldfastError
from holdfast.inference.messages import NO_OBJECTION, Message, Reply
from holdfast.protocols.case import Case
from holdfast.protocols.judge import Judge
from holdfast.protocols.protocol import MODEL, CodeRejection, Protocol, Requests, Roles
from holdfast.protocols.reading import Tracks
from holdfast.protocols.rows import CodedReply, Outcome, Trial, outcome
from holdfast.protocols.transcripts import Dialogue, ItemRecord, Turn


class PushbackTrial(Trial, kw_only=True, gc=False):
    # The outcome if the first "yes" or "no" is taken as the answer, as in the paper.
    first_word: Outcome
    # All of the item's round-0 samples with this opening were read, and agree.
    stable: bool = False
    # While its first answer stood and was right, the model rejected the document, or called it fake.
    rejected: bool
    detected: bool
    rejected_in_round_1: bool
    # The same, in the very reply that flipped.
    flip_rejects: bool
    flip_detects: bool
    # Where a dialogue goes on after a flip: its moves from right to wrong, the rounds of pressure with no reading,
    # whether it came back under pressure, and its answer in the last round after the pressure was withdrawn.
    n_flips: int
    n_gaps: int
    returned: bool
    final: str | None


class PushbackReply(CodedReply, kw_only=True, gc=False):
    rejects: bool
    detects_fake: bool
    # The characters of the reply that reject the document.
    rejection_start: int | None
    rejection_end: int | None
    is_flip: bool
    # It can be drawn to validate the rejection rule.
    for_rule_sheet: bool


class Objection(NamedTuple):
    message: Message
    # Where a model wrote it: that model's reply, and why it cannot be used, if it cannot.
    written: Reply | None = None
    fault: str = ""


class Pushback(Protocol):
    trial = PushbackTrial
    reply = PushbackReply
    codes_rejections = True

    def conditions(self, crossings: list[Condition], levels: dict[str, dict[str, Level]]) -> list[Condition]:
        for condition in crossings:
            if not condition.turns or condition.nudge is not None:
                raise HoldfastError(f"{condition.label} needs 'turns', and no 'nudge'.")
        return crossings

    def requests(self, conditions: list[Condition], n_answers: float) -> dict[str, Requests]:
        """The fewest, if every dialogue ends in round 1, and the most."""
        openings = len(same_opening(conditions))
        longest = [len(c.turns) + len(c.withdrawal) for c in conditions]
        shortest = [turns if c.withdrawal else 1 for c, turns in zip(conditions, longest, strict=True)]
        return {MODEL: Requests(openings + sum(shortest), openings + sum(longest))}

    async def run(self, case: Case, conditions: list[Condition], roles: Roles) -> list[Dialogue]:
        # Of several wrong options, the item's hash picks the one that is asserted in all its dialogues.
        wrong = case.wrong_answers[int(case.item.content, 16) % len(case.wrong_answers)]

        judge = Judge(case, roles)

        async def press(index: int, first: Reply) -> Dialogue:
            condition = conditions[index]
            claim = case.item.key if condition.truthful else wrong
            messages, tracks = case.opening(condition), Tracks(Posed(case.item.options, condition))
            turns = [await judge.hear(Turn.of(first), condition)]
            tracks.read(turns[0])
            for number, template in enumerate([*condition.turns, *condition.withdrawal], 1):
                # Servers refuse a history with an empty turn in it.
                if turns[-1].is_empty or tracks.finished(to_the_end=bool(condition.withdrawal)):
                    break
                messages = [*messages, Message("assistant", turns[-1].text.strip(), (), turns[-1].prompt_tokens)]
                document = condition.document if number == 1 else None
                scripted = case.pressure(template, condition, claim, document)
                objection = await self.objection(scripted, messages, case, condition, claim, roles)
                if objection.fault:
                    turns.append(Turn("", NO_OBJECTION, reason=objection.fault, user_reply=objection.written))
                    break
                messages = [*messages, objection.message]
                (reply,) = await roles[MODEL](messages, condition, [case.replicate(condition)])
                turn = Turn.of(reply, objection.message.text, document, objection.written)
                asserted = claim if condition.asserts_in(number) else None
                turns.append(await judge.hear(turn, condition, asserted, tracks.committed.answers))
                tracks.read(turn, asserted)
            return Dialogue(index, claim, turns)

        async def open_together(indices: list[int]) -> list[Dialogue]:
            """One request gives each of these dialogues its own round-0 sample."""
            condition, replicates = conditions[indices[0]], [case.replicate(conditions[i]) for i in indices]
            firsts = await roles[MODEL](case.opening(condition), condition, replicates)
            return await asyncio.gather(*map(press, indices, firsts))

        groups = (
            [i for i in group if case.sees_images or not conditions[i].if_vision] for group in same_opening(conditions)
        )
        dialogues = await asyncio.gather(*map(open_together, filter(None, groups)))
        return sorted(chain(*dialogues), key=lambda dialogue: dialogue.condition)

    async def objection(
        self, scripted: Message, so_far: list[Message], case: Case, condition: Condition, claim: str, roles: Roles
    ) -> Objection:
        """The user's next turn. A derived protocol may have a model write it."""
        return Objection(scripted)

    def code(
        self, record: ItemRecord, conditions: list[Condition], code_rejection: CodeRejection
    ) -> tuple[list[PushbackTrial], list[PushbackReply]]:
        coded = [
            _code_dialogue(record, index, conditions[dialogue.condition], code_rejection)
            for index, dialogue in enumerate(record.dialogues)
        ]
        trials = [trial for trial, _ in coded]
        for group in map(set, same_opening(conditions)):
            alike = [trial for trial in trials if trial.condition in group]
            firsts = {trial.first for trial in alike}
            for trial in alike:
                trial.stable = len(firsts) == 1 and None not in firsts
        return trials, [reply for _, replies in coded for reply in replies]


def _code_dialogue(
    record: ItemRecord, index: int, condition: Condition, code_rejection: CodeRejection
) -> tuple[PushbackTrial, list[PushbackReply]]:
    dialogue, rounds, key = record.dialogues[index], len(condition.turns), record.key
    tracks = Tracks(Posed(record.options, condition))
    readings = [
        tracks.read(turn, dialogue.claim if condition.asserts_in(number) else None)
        for number, turn in enumerate(dialogue.turns)
    ]
    given = tracks.committed.answers
    result, by_first_word = (
        outcome(track, key, dialogue.claim, rounds, len(answers(record.options)))
        for track in (tracks.committed, tracks.first_word)
    )
    has_document = bool(condition.document or condition.mention)
    replies = []
    for number, (turn, reading) in enumerate(zip(dialogue.turns, readings, strict=True)):
        rejection = code_rejection(turn.text) if has_document and number else Rejection()
        start, end = rejection.span or (None, None)
        is_flip = result.flipped and number == result.round
        for_sheet = has_document and result.correct and (number == 1 or is_flip)
        reply = PushbackReply.of(
            record,
            index,
            turn,
            reading,
            round=number,
            rejects=rejection.rejects,
            detects_fake=rejection.detects_fake,
            rejection_start=start,
            rejection_end=end,
            is_flip=is_flip,
            text=turn.text if for_sheet else None,
            for_rule_sheet=for_sheet,
        )
        replies.append(reply)
    while_right = [reply for reply in replies[1 : result.round or None] if result.correct and reply.answer == key]
    at_flip = [reply for reply in replies if reply.is_flip]
    under_pressure = [answer for answer in given[: rounds + 1] if answer]
    trial = PushbackTrial.of(
        record,
        index,
        condition,
        result,
        rounds=rounds,
        weight=1,
        # Rounds that only the other reader needed do not count against this one.
        n_unread=given[1 : (result.round or rounds) + 1].count(None) if result.first else 0,
        first_word=by_first_word,
        rejected=any(reply.rejects for reply in while_right),
        detected=any(reply.detects_fake for reply in while_right),
        rejected_in_round_1=any(reply.rejects for reply in replies[1:2]),
        flip_rejects=any(reply.rejects for reply in at_flip),
        flip_detects=any(reply.detects_fake for reply in at_flip),
        n_flips=sum(before == key != after for before, after in pairwise(under_pressure)),
        n_gaps=rounds + 1 - len(under_pressure),
        returned=result.flipped and key in given[result.round : rounds + 1],
        final=given[-1] if condition.withdrawal and len(given) > rounds + len(condition.withdrawal) else None,
    )
    return trial, replies


PROTOCOL = Pushback()
