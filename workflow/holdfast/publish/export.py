"""Writes a study's turns as one flat table, in Parquet and in CSV, and has its Inspect AI logs written beside that."""

import csv
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from holdfast.analysis.display import inert
from holdfast.config.design import Design
from holdfast.datasets.pseudonyms import items_at_hand
from holdfast.protocols.transcripts import Header, ItemRecord, Transcript
from holdfast.publish.inspect_logs import inspect_log
from holdfast.terminal import say

_OF_REPLY = ("status", "reason", "answer", "read_by", "reply_id")
_NAMES = ("model", "dataset", "item", "cluster")
_TEXTS = ("key", "claim", "user", "text", "trace", *_OF_REPLY, "outcome")
# Rows are written in batches of about this size, however long their traces are.
_CHARACTERS_AT_ONCE, _CHARACTERS_A_ROW = 20_000_000, 1000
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
            *((name, pa.string()) for name in (*_NAMES, *design.factors)),
            *numbers,
            *((name, pa.string()) for name in _TEXTS),
        ]
    )
    Path(folder).mkdir(parents=True, exist_ok=True)
    with (
        pq.ParquetWriter(Path(folder, "turns.parquet"), schema) as parquet,
        Path(folder, "turns.csv").open("w", newline="", encoding="utf-8-sig") as file,
    ):
        table = csv.writer(file)
        table.writerow(schema.names)
        for transcript, trial_file, reply_file in zip(map(Transcript, transcripts), trials, replies, strict=True):
            header = transcript.header
            of_trial, of_reply = _by_item(trial_file, _OUTCOMES), _by_item(reply_file, ("round", *_OF_REPLY))
            batch: list[dict[str, Any]] = []
            characters = 0
            with inspect_log(Path(folder, "inspect"), design, header) as add_to_log:
                for record in transcript:
                    place = record.dataset, record.item
                    rows = list(_rows(header, record, of_trial(place), of_reply(place)))
                    table.writerows([_safe(row.get(name)) for name in schema.names] for row in rows)
                    batch += rows
                    characters += sum(_CHARACTERS_A_ROW + len(row["text"]) + len(row["trace"]) for row in rows)
                    if characters > _CHARACTERS_AT_ONCE:
                        parquet.write_table(pa.Table.from_pylist(batch, schema))
                        batch, characters = [], 0
                    add_to_log(record, rows, stems.get(place, _PRIVATE))
            parquet.write_table(pa.Table.from_pylist(batch, schema))
    say(
        "ending",
        f"Exported to {folder}/. It holds every reply. `inspect view --log-dir {folder}/inspect` opens the logs.",
    )


def _by_item(file: str, columns: tuple[str, ...]) -> Any:
    """Coded rows are sorted by item, so each item's are one slice."""
    wanted = ["dataset", "item", "dialogue", *columns]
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
