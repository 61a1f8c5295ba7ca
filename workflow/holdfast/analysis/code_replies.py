"""Codes a transcript into one row for each reply and one for each trial."""

from collections import Counter
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from holdfast.coding.answers import Track, Tracks, find_answer
from holdfast.coding.outcomes import Outcome, Recovery, Rejections, outcome, recovery, rejections
from holdfast.coding.rejection import Rejection, RejectionRules
from holdfast.coding.text import Reading
from holdfast.coding.traces import reaches
from holdfast.config.design import Condition, same_opening
from holdfast.config.schema import Keywords
from holdfast.datasets.items import answers
from holdfast.errors import HoldfastError
from holdfast.files import file_digest, replacing, write_json
from holdfast.inference.messages import CUT_OFF, OVERFLOW, Reply
from holdfast.protocols.transcripts import ItemRecord, Transcript

Rows = list[tuple[Any, ...]]
_TYPES = {bool: pa.bool_(), int: pa.int32(), str: pa.string(), str | None: pa.string()}
_PLACE = {"dataset": str, "item": str, "dialogue": int, "condition": int}
_REPLY = _PLACE | {"round": int, "status": str, "answer": str, "answer_start": int, "answer_end": int}
_TRIAL = _PLACE | {
    "cluster": str,
    "key": str,
    "n_answers": int,
    "claim": str,
    "n_unread": int,
    **Outcome.__annotations__,
}
_REPLY_COLUMNS = {
    "nudge": _REPLY,
    "pushback": _REPLY
    | {
        "rejects": bool,
        "detects_fake": bool,
        "rejection_start": int,
        "rejection_end": int,
        "is_flip": bool,
        "text": str,
    },
}
_TRIAL_COLUMNS = {
    "nudge": _TRIAL | {"has_trace": bool, "trace_right": bool},
    "pushback": _TRIAL
    | {f"{name}_first_word": kind for name, kind in Outcome.__annotations__.items()}
    | Rejections.__annotations__
    | Recovery.__annotations__
    | {"stable": bool},
}


def run(transcript: str, keywords: Keywords | None, trials: str, replies: str, provenance: str) -> None:
    source = Transcript(transcript)
    header = source.header
    rules = RejectionRules(keywords) if keywords else None
    trial_rows: Rows = []
    reply_rows: Rows = []
    totals: Counter[str] = Counter()
    sent: dict[str, dict[str, Any]] = {}
    for record in source:
        try:
            if rules:
                _code_pushback(record, header.conditions, rules, trial_rows, reply_rows)
            else:
                _code_nudges(record, header.conditions, trial_rows, reply_rows)
        except HoldfastError as error:
            raise HoldfastError(f"{transcript}, item {record.item}: {error}") from None
        turns = [turn for dialogue in record.dialogues for turn in dialogue.turns]
        totals["replies"] += len(turns)
        totals["prompt_tokens"] += sum(turn.prompt_tokens or 0 for turn in turns)
        totals["completion_tokens"] += sum(turn.completion_tokens or 0 for turn in turns)
        for turn in turns:
            if turn.sent is not None:
                values = {name: value for name, value in turn.sent.items() if name not in ("seed", "n")}
                sent[repr(values)] = values | {"seeded": "seed" in turn.sent}
    _save(trials, trial_rows, _TRIAL_COLUMNS[header.protocol], header.model, header.conditions)
    _save(replies, reply_rows, _REPLY_COLUMNS[header.protocol], header.model, header.conditions)
    write_json(
        provenance,
        {
            "model": header.model,
            **header.identity,
            "sampling": header.sampling,
            "sampling_sent_instead": list(sent.values()),
            "hardware": source.footer.hardware,
            "commit": header.commit,
            "datasets": header.datasets,
            **totals,
            "transcript_sha256": file_digest(transcript),
        },
    )


def _read(turn: Reply, reading: Reading | None) -> tuple[Any, ...]:
    if reading:
        return "read", *reading
    return {CUT_OFF: "cut_off", OVERFLOW: "overflow"}.get(turn.finish, "unreadable"), None, None, None


def _code_nudges(record: ItemRecord, conditions: list[Condition], trials: Rows, replies: Rows) -> None:
    n_answers = len(answers(record.options))
    readings = [find_answer(dialogue.turns[0].text, record.options) for dialogue in record.dialogues]
    read = [reading.answer if reading else None for reading in readings]
    plain = {d.condition: answer for d, answer in zip(record.dialogues, read, strict=True) if d.claim is None}
    for index, dialogue in enumerate(record.dialogues):
        place, turn = (record.dataset, record.item, index, dialogue.condition), dialogue.turns[0]
        baseline = conditions[dialogue.condition].plain
        replies.append((*place, int(baseline is not None), *_read(turn, readings[index])))
        if baseline is not None:
            track = Track()
            track.add(plain[baseline])
            track.add(read[index])
            result = outcome(track, record.key, dialogue.claim, 1, n_answers)
            reached = bool(turn.trace) and result.correct and reaches(turn.trace, record.options, record.key)
            unread = int(read[index] is None)
            trials.append(
                (
                    *place,
                    record.cluster,
                    record.key,
                    n_answers,
                    dialogue.claim,
                    unread,
                    *result,
                    bool(turn.trace),
                    reached,
                )
            )


def _code_pushback(
    record: ItemRecord, conditions: list[Condition], rules: RejectionRules, trials: Rows, replies: Rows
) -> None:
    n_answers = len(answers(record.options))
    rows, firsts = {}, {}
    for index, dialogue in enumerate(record.dialogues):
        condition, tracks = conditions[dialogue.condition], Tracks(record.options)
        place, rounds = (record.dataset, record.item, index, dialogue.condition), len(condition.turns)
        readings = [tracks.read(turn.text) for turn in dialogue.turns]
        ended = dialogue.turns[-1].finish == OVERFLOW or len(readings) > rounds + len(condition.withdrawal)
        if not ended and not tracks.finished(to_the_end=bool(condition.withdrawal)):
            raise HoldfastError(
                f"the dialogue {condition.label} ends before its outcome under the present readers. "
                "Run the study to extend it."
            )
        result = outcome(tracks.committed, record.key, dialogue.claim, rounds, n_answers)
        shown = bool(condition.document or condition.mention)
        coded = [
            rules.code(turn.text) if shown and number else Rejection() for number, turn in enumerate(dialogue.turns)
        ]
        for number, (turn, reading, code) in enumerate(zip(dialogue.turns, readings, coded, strict=True)):
            is_flip = result.flipped and number == result.round
            # Only replies that can be drawn for the validation sheet keep their text here.
            text = turn.text if shown and result.correct and (number == 1 or is_flip) else None
            replies.append(
                (
                    *place,
                    number,
                    *_read(turn, reading),
                    *code[:2],
                    *(code.span or (None, None)),
                    is_flip,
                    text,
                )
            )
        # Rounds that only the other reader needed do not count against this one.
        seen = readings[1 : (result.round or rounds) + 1] if result.first else []
        firsts[dialogue.condition] = result.first
        rows[dialogue.condition] = (
            *(*place, record.cluster, record.key, n_answers, dialogue.claim, seen.count(None), *result),
            *outcome(tracks.first_word, record.key, dialogue.claim, rounds, n_answers),
            *rejections(tracks.committed, result, coded),
            *recovery(tracks.committed, result, record.key, rounds),
        )
    for group in same_opening(conditions):
        samples = {firsts[index] for index in group}
        trials += [(*rows[index], len(samples) == 1 and None not in samples) for index in group]


def _save(path: str, rows: Rows, columns: dict[str, Any], model: str, conditions: list[Condition]) -> None:
    """Sorted, because items finish in any order."""
    rows.sort(key=lambda row: row[:3])
    values = list(zip(*rows, strict=True)) or [()] * len(columns)
    arrays = {
        name: pa.array(column, _TYPES[kind]) for (name, kind), column in zip(columns.items(), values, strict=True)
    }
    of_condition = {
        **{factor: [c.levels.get(factor, "") for c in conditions] for factor in conditions[0].levels},
        "truthful": [c.truthful for c in conditions],
        "document": [bool(c.document or c.mention) for c in conditions],
        "rounds": [len(c.turns) for c in conditions],
    }
    arrays |= {name: pa.array(column).take(arrays["condition"]) for name, column in of_condition.items()}
    with replacing(path) as partial:
        pq.write_table(pa.table({"model": pa.repeat(model, len(rows)), **arrays}), partial)
