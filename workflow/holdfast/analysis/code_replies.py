"""Codes a transcript into one row for each reply and one for each trial."""

from collections import Counter
from collections.abc import Sequence
from operator import attrgetter
from typing import Any, get_args

import pyarrow as pa
import pyarrow.parquet as pq
from msgspec import Struct

from holdfast.analysis.corrections import Corrections, reply_ids
from holdfast.coding.rejection import RejectionRules
from holdfast.coding.text import Rejection
from holdfast.config.schema import Keywords
from holdfast.files import file_digest, replacing, write_json
from holdfast.inference.messages import NO_OBJECTION, Reply
from holdfast.protocols.protocol import JUDGE, MODEL, USER, protocol_named
from holdfast.protocols.rows import CodedReply, Trial, columns
from holdfast.protocols.transcripts import Header, ItemRecord, Transcript

_TYPES = {bool: pa.bool_(), int: pa.int32(), float: pa.float64(), str: pa.string()}


class SideFile(Struct):
    path: str
    models: list[str]


class Job(Struct):
    transcript: str
    keywords: Keywords | None
    trials: str
    replies: str
    provenance: str
    rules_only: bool = False
    corrections: SideFile | None = None


def run(job: Job) -> None:
    source = Transcript(job.transcript)
    header, given = source.header, job.corrections
    protocol = protocol_named(header.protocol)
    code_rejection = RejectionRules(job.keywords).code if job.keywords else lambda text: Rejection()
    corrections = Corrections(given.path if given else None, header.model, given.models if given else [])
    trial_rows: list[Trial] = []
    reply_rows: list[CodedReply] = []
    groups: dict[tuple[str, str], dict[str, str]] = {}
    usage = _Usage()
    for record in source:
        for turn in record.turns if job.rules_only else ():
            turn.verdict = turn.advice = None
        ids = reply_ids(header, record)
        corrections.apply(record, ids)
        new_trials, new_replies = protocol.code(record, header.conditions, code_rejection)
        for reply, name in zip(new_replies, ids, strict=True):
            reply.reply_id = name
        trial_rows += new_trials
        reply_rows += new_replies
        groups[record.dataset, record.item] = record.groups
        usage.add(record)
    corrections.check()
    _save(job.trials, trial_rows, protocol.trial, header, groups)
    _save(job.replies, reply_rows, protocol.reply, header, {})
    write_json(
        job.provenance,
        {
            "model": header.model,
            **header.identity,
            "sampling": header.sampling,
            "sampling_sent_instead": list(usage.sent.values()),
            "hardware": source.footer.hardware,
            "commit": header.commit,
            "datasets": header.datasets,
            **usage.by_role[MODEL],
            "partners": {role: partner | usage.by_role[role] for role, partner in header.partners.items()},
            "transcript_sha256": file_digest(job.transcript),
        },
    )


class _Usage:
    """Each role's replies and tokens, and the sampling values that were sent in place of those wanted."""

    def __init__(self) -> None:
        self.by_role: dict[str, Counter[str]] = {role: Counter() for role in (MODEL, USER, JUDGE)}
        self.sent: dict[str, dict[str, Any]] = {}

    def add(self, record: ItemRecord) -> None:
        for turn in record.turns:
            if turn.finish != NO_OBJECTION:
                self._count(MODEL, turn)
            if turn.user_reply:
                self._count(USER, turn.user_reply)
            for reply in turn.judge_replies:
                self._count(JUDGE, reply)
            if turn.sent is not None:
                values = {name: value for name, value in turn.sent.items() if name not in ("seed", "n")}
                self.sent[repr(values)] = values | {"seeded": "seed" in turn.sent}

    def _count(self, role: str, reply: Reply) -> None:
        totals = self.by_role[role]
        totals["replies"] += 1
        totals["prompt_tokens"] += reply.prompt_tokens or 0
        totals["completion_tokens"] += reply.completion_tokens or 0


def _save(
    path: str,
    rows: Sequence[Trial | CodedReply],
    kind: type[Struct],
    header: Header,
    groups: dict[tuple[str, str], dict[str, str]],
) -> None:
    """Sorted, because items finish in any order."""
    rows = sorted(rows, key=attrgetter("dataset", "item", "dialogue"))
    table = {"model": pa.repeat(header.model, len(rows))}
    for name, attribute, annotation in columns(kind):
        plain_type, *_ = get_args(annotation) or [annotation]
        table[name] = pa.array(list(map(attrgetter(attribute), rows)), _TYPES[plain_type])
    for factor in header.conditions[0].levels:
        table[factor] = pa.array([c.levels.get(factor, "") for c in header.conditions]).take(table["condition"])
    for name in sorted({name for of_item in groups.values() for name in of_item}):
        table[f"group_{name}"] = pa.array([groups[row.dataset, row.item].get(name) for row in rows], pa.string())
    with replacing(path) as partial:
        pq.write_table(pa.table(table), partial)
