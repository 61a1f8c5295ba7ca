"""Writes one model's dialogues as an Inspect AI log, which `inspect view` opens and holdfast can import again."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec

from holdfast.coding.answers import Posed
from holdfast.config.design import Design
from holdfast.files import digest
from holdfast.inference.messages import STOP
from holdfast.protocols.case import posed_question
from holdfast.protocols.reading import Tracks
from holdfast.protocols.transcripts import Header, ItemRecord, Turn

# It is given an item, the flat rows of its turns, and its question.
AddItem = Callable[[ItemRecord, list[dict[str, Any]], str], None]


@contextmanager
def inspect_log(folder: Path, design: Design, header: Header) -> Iterator[AddItem]:
    """Samples are written as they come, since a whole log may not fit in memory."""
    folder.mkdir(parents=True, exist_ok=True)
    # Inspect lists a JSON log only if its name begins with a time.
    time, task = f"{datetime.now(UTC):%Y-%m-%dT%H-%M-%S}+00-00", design.name.replace("_", "-")
    with (folder / f"{time}_{task}_{digest(header.model)[:12]}.json").open("wb") as file:
        opening = file.write(msgspec.json.encode(_log_head(design, header)).removesuffix(b"}") + b',"samples":[')

        def add(record: ItemRecord, rows: list[dict[str, Any]], stem: str) -> None:
            for sample in _samples(design, header, record, rows, stem):
                separator = b"," if file.tell() > opening else b""
                file.write(separator + msgspec.json.encode(sample))

        yield add
        file.write(b"]}")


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
