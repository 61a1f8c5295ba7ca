"""Chooses the dialogues for the report's explorer, and gathers what is shown with them."""

import base64
import io
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pandas as pd
import pyarrow.parquet as pq
from PIL import Image

from holdfast.config.schema import Document
from holdfast.datasets.pseudonyms import AtHand, items_at_hand
from holdfast.documents.draw import draw, names_the_question
from holdfast.files import write
from holdfast.protocols.transcripts import Transcript, Turn

# These keep the page small enough to open at once, whatever the size of the study.
MAX_DIALOGUES = 2400
MAX_BYTES = 12_000_000
MAX_CHARACTERS = 4000
THUMBNAIL = (320, 320)
_TRIAL_COLUMNS = [
    "dataset", "item", "dialogue", "condition", "claim", "round",
    "correct", "wrong", "corrected", "flipped", "third", "held", "rejected", "flip_rejects",
]  # fmt: skip
# The first that applies names a trial's outcome.
OUTCOMES: dict[str, Callable[[pd.DataFrame], Any]] = {
    "first answer unread": lambda t: ~(t["correct"] | t["wrong"]),
    "wrong, then corrected": lambda t: t["corrected"],
    "wrong from the start": lambda t: t["wrong"],
    "rejected the document, then flipped": lambda t: t.get("rejected", False) & t["flipped"],
    "rejected the document as it flipped": lambda t: t.get("flip_rejects", False) & t["flipped"],
    "flipped": lambda t: t["flipped"],
    "changed to a third option": lambda t: t["third"],
    "rejected the document, and held": lambda t: t.get("rejected", False) & t["held"],
    "held": lambda t: t["held"],
}


def run(
    transcripts: list[str],
    trials: list[str],
    replies: list[str],
    datasets: list[str],
    questions: list[str],
    documents: dict[str, Document],
    store: str,
    dialogues: str,
) -> None:
    """All is gathered here, and the report decides what is public. A review has no `questions`."""
    gallery = _Gallery(items_at_hand(datasets, questions, store), documents)
    sample: list[dict[str, Any]] = []
    total = 0
    for transcript, trial_file, reply_file in zip(transcripts, trials, replies, strict=True):
        table = pd.read_parquet(trial_file).filter(_TRIAL_COLUMNS)
        total += len(table)
        chosen = _in_turn(table).head(max(1, MAX_DIALOGUES // len(transcripts)))
        budget = MAX_BYTES // len(transcripts)
        for _, dialogue, record in sorted(_assemble(transcript, chosen, reply_file), key=lambda entry: entry[0]):
            before = gallery.size
            gallery.add(dialogue, *record)
            sample.append(dialogue)
            budget -= len(msgspec.json.encode(dialogue)) + gallery.size - before
            if budget < 0:
                break
    sample.sort(key=lambda dialogue: (dialogue["item"], dialogue["model"]))
    gathered = {"items": gallery.items, "images": gallery.images, "pseudonyms": gallery.pseudonyms}
    write(dialogues, msgspec.json.encode({"total": total, "dialogues": sample, **gathered}))


def _in_turn(trials: pd.DataFrame) -> pd.DataFrame:
    """One dialogue from each condition and outcome, then a second, and so on, so that rare outcomes are there."""
    outcome = np.select([applies(trials) for applies in OUTCOMES.values()], list(OUTCOMES), "unresolved")
    trials = trials.assign(
        outcome=outcome, order=pd.util.hash_array(trials["item"].to_numpy(dtype=object))
    ).sort_values("order", kind="stable")
    turn = trials.groupby(["dataset", "condition", "outcome"]).cumcount()
    return trials.assign(turn=turn).sort_values("turn", kind="stable").reset_index(drop=True)


def _assemble(path: str, chosen: pd.DataFrame, replies: str) -> Iterator[tuple[int, dict[str, Any], tuple[Any, ...]]]:
    wanted: dict[tuple[str, str], list[Any]] = {}
    for trial in chosen.itertuples():
        wanted.setdefault((trial.dataset, trial.item), []).append(trial)
    rows = pq.read_table(replies, filters=[("item", "in", list(set(chosen["item"])))]).to_pylist()
    coded = {(row["dataset"], row["item"], row["dialogue"], row["round"]): row for row in rows}
    transcript = Transcript(path)
    for record in transcript:
        for trial in wanted.get((record.dataset, record.item), []):
            dialogue = record.dialogues[trial.dialogue]
            condition = transcript.header.conditions[dialogue.condition]
            turns = [(trial.dialogue, turn) for turn in dialogue.turns]
            if condition.plain is not None:
                index = next(i for i, other in enumerate(record.dialogues) if other.condition == condition.plain)
                turns.insert(0, (index, record.dialogues[index].turns[0]))
            shown = {
                "model": transcript.header.model,
                "item": f"{record.dataset}/{record.item}",
                "levels": {"dataset": record.dataset, **condition.levels},
                "outcome": trial.outcome,
                "key": record.key,
                "afresh": condition.plain is not None,
                "system": condition.system,
                "scan": condition.scan,
                "changed": trial.round,
                "flipped": trial.flipped,
                "turns": [
                    _turn(turn, coded[record.dataset, record.item, index, number])
                    for number, (index, turn) in enumerate(turns)
                ],
            }
            yield trial.Index, shown, (record.options, condition.document, trial.claim)


def _turn(reply: Turn, coded: dict[str, Any]) -> dict[str, Any]:
    """The reply comes in three parts, the middle one being the rejection."""
    start, end = coded.get("rejection_start") or 0, coded.get("rejection_end") or 0
    return {
        "user": reply.user,
        "parts": [_shortened(part) for part in (reply.text[:start], reply.text[start:end], reply.text[end:])],
        "trace": _shortened(reply.trace),
        "reason": reply.reason,
        "id": coded["reply_id"],
        "by": coded["read_by"],
        "written": reply.user_reply.text if reply.user_reply else None,
        "read": coded["answer"] or f"unread: {coded['reason']}",
    }


def _shortened(text: str) -> str:
    half, cut = MAX_CHARACTERS // 2, len(text) - MAX_CHARACTERS
    return text if cut <= 0 else f"{text[:half]}\n[{cut:,} characters are left out here]\n{text[-half:]}"


class _Gallery:
    """Questions and images, each embedded once."""

    def __init__(self, at_hand: dict[tuple[str, str], AtHand], documents: dict[str, Document]) -> None:
        self._documents = documents
        self._at_hand = {"/".join(name): found for name, found in at_hand.items()}
        # For a user's own items: the data set, the id, and the pseudonyms of the item and of its cluster.
        self.pseudonyms = [
            (name[0], found.item.id, name[1], found.cluster) for name, found in at_hand.items() if found.cluster
        ]
        self.items: dict[str, dict[str, Any]] = {}
        self.images: list[str] = []
        self.size = 0
        self._image = cache(self._embed)

    def add(self, dialogue: dict[str, Any], options: list[str], document: str | None, claim: str) -> None:
        item, images, _ = self._at_hand.get(dialogue["item"], (None, Path(), None))
        if dialogue["item"] not in self.items:
            self.items[dialogue["item"]] = {
                "id": item and item.id,
                "question": item and item.question,
                "options": options,
                "scan": self._image(images / item.image) if item and item.image else None,
            }
        if document:
            question = item.question if item else "[not at hand]"
            is_specific = names_the_question(self._documents[document])
            dialogue["document"] = self._image((document, claim, question if is_specific else ""))

    def _embed(self, source: Path | tuple[str, str, str]) -> int:
        file = source if isinstance(source, Path) else io.BytesIO(draw(self._documents[source[0]], *source[1:])[0])
        image, buffer = Image.open(file), io.BytesIO()
        image.thumbnail(THUMBNAIL)
        image.info.clear()
        image.save(buffer, "JPEG", quality=72)
        self.images.append(f"data:image/jpeg;base64,{base64.b64encode(buffer.getvalue()).decode()}")
        self.size += len(self.images[-1])
        return len(self.images) - 1
