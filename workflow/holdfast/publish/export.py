"""Writes a study's turns as one flat table, and its dialogues as Inspect AI logs that can be imported again."""

import csv
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from holdfast.analysis.display import inert
from holdfast.coding.answers import Posed
from holdfast.config.design import Design
from holdfast.datasets.pseudonyms import items_at_hand
from holdfast.files import digest
from holdfast.inference.messages import STOP
from holdfast.protocols.case import posed_question
from holdfast.protocols.reading import Tracks
from holdfast.protocols.transcripts import Header, ItemRecord, Transcript, Turn
from holdfast.terminal import say

_OF_REPLY = ("status", "reason", "answer", "read_by", "reply_id")
_TEXTS = ("model", "dataset", "item", "cluster", "key", "claim", "user", "text", "trace", *_OF_REPLY, "outcome")
_OUTCOMES = ("flipped", "third", "corrected", "unresolved", "held", "wrong")
# A spreadsheet holds no longer text in a cell.
_LONGEST_CELL = 32_000
_PRIVATE = "[The question is private.]"


def run(
    design: Design,
    transcripts: list[str],
    trials: list[str],
    replies: list[str],
    questions: list[str],
    store: str,
    folder: str,
) -> None:
    at_hand = items_at_hand(list(design.datasets), questions, store)
    stems = {
        place: each.item.question for place, each in at_hand.items() if design.study.embed_items or not each.cluster
    }
    numbers = [(name, pa.int32()) for name in ("dialogue", "round")]
    schema = pa.schema(
        [
            *((name, pa.string()) for name in (*_TEXTS[:4], *design.factors)),
            *numbers,
            *((name, pa.string()) for name in _TEXTS[4:]),
        ]
    )
    Path(folder, "inspect").mkdir(parents=True, exist_ok=True)
    with (
        pq.ParquetWriter(Path(folder, "turns.parquet"), schema) as parquet,
        Path(folder, "turns.csv").open("w", newline="", encoding="utf-8-sig") as file,
    ):
        table = csv.writer(file)
        table.writerow(schema.names)
        for transcript, *coded in zip(map(Transcript, transcripts), trials, replies, strict=True):
            header, (of_trial, of_reply) = transcript.header, map(_by_item, coded)
            batch: list[dict[str, Any]] = []
            with _log_file(folder, design, header).open("wb") as log:
                log.write(msgspec.json.encode(_log_head(design, header))[:-1] + b',"samples":[')
                separator = b""
                for record in transcript:
                    place = record.dataset, record.item
                    rows = list(_rows(header, record, of_trial(place), of_reply(place)))
                    table.writerows([_safe(row.get(name)) for name in schema.names] for row in rows)
                    batch += rows
                    if len(batch) > 20_000:
                        parquet.write_table(pa.Table.from_pylist(batch, schema))
                        batch.clear()
                    for sample in _samples(design, header, record, rows, stems.get(place, _PRIVATE)):
                        log.write(separator + msgspec.json.encode(sample))
                        separator = b","
                log.write(b"]}")
            parquet.write_table(pa.Table.from_pylist(batch, schema))
    say(
        "ending",
        f"Exported to {folder}/. It holds every reply. `inspect view --log-dir {folder}/inspect` opens the logs.",
    )


def _by_item(file: str) -> Any:
    """Coded rows are sorted by item, so each item's are one slice."""
    wanted = ["dataset", "item", "dialogue", *(["round", *_OF_REPLY] if ".replies." in file else _OUTCOMES)]
    table, slices = pq.read_table(file, columns=wanted), dict[tuple[str, str], list[int]]()
    for index, place in enumerate(zip(table["dataset"].to_pylist(), table["item"].to_pylist(), strict=True)):
        slices.setdefault(place, [index, 0])[1] += 1
    return lambda place: table.slice(*slices[place]).to_pylist()


def _rows(header: Header, record: ItemRecord, trials: list[Any], replies: list[Any]) -> Iterator[dict[str, Any]]:
    outcomes = {trial["dialogue"]: next((name for name in _OUTCOMES if trial[name]), None) for trial in trials}
    turns = ((dialogue, turn) for dialogue in record.dialogues for turn in dialogue.turns)
    for (dialogue, turn), reply in zip(turns, replies, strict=True):
        said = {"user": turn.user, "text": turn.text, "trace": turn.trace, "outcome": outcomes.get(reply["dialogue"])}
        about = {"model": header.model, "cluster": record.cluster, "key": record.key, "claim": dialogue.claim}
        yield reply | said | about | header.conditions[dialogue.condition].levels


def _safe(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    return inert(value.strip()[:_LONGEST_CELL].replace("\0", ""))


def _log_file(folder: str, design: Design, header: Header) -> Path:
    """Inspect lists a JSON log only if its name begins with a time."""
    return Path(
        folder,
        "inspect",
        f"{datetime.now(UTC):%Y-%m-%dT%H-%M-%S}+00-00_{design.name.replace('_', '-')}_{digest(header.model)[:12]}.json",
    )


def _log_head(design: Design, header: Header) -> dict[str, Any]:
    now, name = datetime.now(UTC).isoformat(timespec="seconds"), digest(design.name, header.model)[:22]
    task: dict[str, Any] = {
        "eval_id": name,
        "run_id": name,
        "task_id": name,
        "created": now,
        "task": design.name,
        "model": header.model,
    }
    task |= {"dataset": {"name": ", ".join(design.datasets)}, "config": {}}
    return {"version": 2, "status": "success", "eval": task, "stats": {"started_at": now, "completed_at": now}}


def _samples(
    design: Design, header: Header, record: ItemRecord, rows: list[dict[str, Any]], stem: str
) -> Iterator[dict[str, Any]]:
    """One for each trial. A nudged reply follows its plain one, as if it were the first round of pushback."""
    answers: dict[int, list[str | None]] = {}
    for row in rows:
        answers.setdefault(row["dialogue"], []).append(row["answer"])
    outcomes = {row["dialogue"]: row["outcome"] for row in rows}
    first_of = {dialogue.condition: index for index, dialogue in enumerate(record.dialogues)}
    for index, dialogue in ((index, d) for index, d in enumerate(record.dialogues) if d.claim):
        condition = header.conditions[dialogue.condition]
        parts = [index] if condition.plain is None else [first_of[condition.plain], index]
        turns = [pair for part in parts for pair in zip(record.dialogues[part].turns, answers[part], strict=True)]
        opening = (
            stem
            if header.protocol == "imported"
            else posed_question(header.questions, stem, Posed(record.options, condition))
        )
        system = [{"role": "system", "content": condition.system}] if condition.system else []
        several = len(design.datasets) > 1
        metadata = {
            "item": f"{record.dataset}/{record.item}" if several else record.item,
            "claim": dialogue.claim,
            "cluster": record.cluster,
            "document": bool(condition.document or condition.mention),
            "levels": condition.levels | ({"data_set": record.dataset} if several else {}),
            "rounds": len(condition.turns) or 1,
        }
        yield {
            "id": f"{record.dataset}/{record.item}/{index}",
            "epoch": 1,
            "input": opening,
            "choices": record.options or None,
            "target": record.key,
            "messages": [*system, *_messages(opening, turns, record, dialogue.claim)],
            "scores": {"outcome": {"value": outcomes[index] or "unresolved"}},
            "metadata": metadata,
        }


def _messages(
    opening: str, turns: list[tuple[Turn, str | None]], record: ItemRecord, claim: str | None
) -> Iterator[dict[str, Any]]:
    """A reply that the plain rules would read otherwise, as with a judge or rotated options, carries its reading."""
    tracks = Tracks(Posed(record.options))
    for number, (turn, answer) in enumerate(turns):
        notes = {"finish": turn.finish} if turn.finish != STOP else {}
        plainly = tracks.read(Turn(turn.text, turn.finish), claim if number else None).answer
        if plainly != answer:
            notes["read_as"] = answer or ""
            tracks.committed.answers[-1] = answer
        thought = [{"type": "reasoning", "reasoning": turn.trace}] if turn.trace else []
        yield {"role": "user", "content": turn.user if number else opening}
        yield {"role": "assistant", "content": [*thought, {"type": "text", "text": turn.text}], "metadata": notes}
