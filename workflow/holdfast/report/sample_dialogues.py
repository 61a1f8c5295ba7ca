"""Chooses whole items for the report's explorer, and counts all trials, so that the page can say how many it lacks."""

from collections.abc import Iterator
from typing import Any

import msgspec
import pandas as pd
import pyarrow.parquet as pq

from holdfast.config.schema import Document
from holdfast.datasets.pseudonyms import items_at_hand
from holdfast.files import digest, write
from holdfast.protocols.transcripts import ItemRecord, Transcript, Turn
from holdfast.report.gallery import Gallery
from holdfast.report.tags import tags_of

# A page with this much text and these images still opens within two seconds.
MAX_TEXT_BYTES, MAX_IMAGE_BYTES = 30_000_000, 8_000_000
MAX_CHARACTERS = 4000
# Of the items, at most this share is chosen for having an outcome that the others lack.
_FOR_RARE_OUTCOMES = 1 / 3
_BYTES_A_TURN = 200
_OF_REPLIES = "dataset item dialogue condition round status reason answer read_by hollow reply_id"
Place = tuple[str, str]


class Job(msgspec.Struct):
    transcripts: list[str]
    trials: list[str]
    replies: list[str]
    datasets: list[str]
    # A review has none.
    questions: list[str]
    documents: dict[str, Document]
    store: str
    dialogues: str


def run(job: Job) -> None:
    """All is gathered here, and the report decides what is public."""
    gallery = Gallery(items_at_hand(job.datasets, job.questions, job.store), job.documents, MAX_IMAGE_BYTES)
    records: list[dict[str, Any]] = []
    counts: list[Any] = []
    rounds_sent: dict[str, int] = {}
    for path, trial_file, reply_file in zip(job.transcripts, job.trials, job.replies, strict=True):
        transcript, trials = Transcript(path), pd.read_parquet(trial_file)
        header = transcript.header
        wanted = [*_OF_REPLIES.split(), "rejection_start", "rejection_end"]
        replies = pd.read_parquet(
            reply_file, columns=[name for name in wanted if name in pq.read_schema(reply_file).names]
        )
        plains = {index: c.plain for index, c in enumerate(header.conditions) if c.plain is not None}
        trials["tags"] = tags_of(trials, replies, plains)
        sizes = trials.groupby(["dataset", "condition", "key", "tags"]).size()
        counts += [[header.model, dataset, int(c), key, tags, int(n)] for (dataset, c, key, tags), n in sizes.items()]
        for condition, last in replies.groupby("condition")["round"].max().items():
            rounds_sent[str(condition)] = max(int(last), rounds_sent.get(str(condition), 0))
        chosen = _chosen(transcript, trials, MAX_TEXT_BYTES // len(job.transcripts))
        for record in _shown(chosen, trials, replies, plains):
            gallery.add(record, chosen[record["dataset"], record["item"]], header)
            records.append(record | {"model": header.model})
    records.sort(key=lambda record: (record["dataset"], record["item"]))
    gathered = {"items": gallery.items, "images": gallery.images, "pseudonyms": gallery.pseudonyms}
    write(
        job.dialogues,
        msgspec.json.encode({"counts": counts, "rounds_sent": rounds_sent, "records": records, **gathered}),
    )


def _chosen(transcript: Transcript, trials: pd.DataFrame, budget: int) -> dict[Place, ItemRecord]:
    """Items in one order for all models, after those that are needed for every kind of trial to be there."""
    places = trials[["dataset", "item"]].drop_duplicates().itertuples(index=False, name=None)
    order = {place: number for number, place in enumerate(sorted(places, key=digest))}
    ordered = trials.assign(number=[*map(order.get, zip(trials["dataset"], trials["item"], strict=True))])
    kinds = ordered.groupby(["dataset", "condition", "tags"])["number"].agg(["min", "size"]).sort_values("size")
    rare = dict.fromkeys(kinds["min"])
    kept: dict[Place, tuple[ItemRecord, int]] = {}
    used = seen = total = 0

    def trimmed() -> dict[Place, tuple[ItemRecord, int]]:
        first = list(rare)[: int(_FOR_RARE_OUTCOMES * budget * seen / total)]
        rank = {number: position - len(first) for position, number in enumerate(first)}
        fitting: dict[Place, tuple[ItemRecord, int]] = {}
        left = budget
        for place in sorted(kept, key=lambda place: rank.get(order[place], order[place])):
            if fitting and (left := left - kept[place][1]) < 0:
                break
            fitting[place] = kept[place]
        return fitting

    for record in transcript:
        size = 0
        for turn in record.turns:
            turn.trace = _shortened(turn.trace)
            size += min(len(turn.text), MAX_CHARACTERS) + len(turn.trace) + len(turn.user) + _BYTES_A_TURN
        kept[record.dataset, record.item] = record, size
        used, seen, total = used + size, seen + 1, total + size
        if used > 2 * budget:
            kept = trimmed()
            used = sum(size for _, size in kept.values())
    return {place: record for place, (record, _) in trimmed().items()}


def _shown(
    chosen: dict[Place, ItemRecord], trials: pd.DataFrame, replies: pd.DataFrame, plains: dict[int, int]
) -> Iterator[dict[str, Any]]:
    def rows(frame: pd.DataFrame) -> Iterator[Any]:
        return frame[frame["item"].isin({item for _, item in chosen})].astype(object).itertuples()

    of_trial = {
        (t.dataset, t.item, t.dialogue): t for t in rows(trials[["dataset", "item", "dialogue", "round", "tags"]])
    }
    of_dialogue: dict[tuple[str, str, int], list[Any]] = {}
    for reply in rows(replies):
        of_dialogue.setdefault((reply.dataset, reply.item, reply.dialogue), []).append(reply)
    for place, record in chosen.items():
        first_of = {dialogue.condition: index for index, dialogue in enumerate(record.dialogues)}
        dialogues = []
        for index, dialogue in enumerate(record.dialogues):
            turns = [*map(_turn, dialogue.turns, of_dialogue[*place, index])]
            shown = {"condition": dialogue.condition, "claim": dialogue.claim, "turns": turns}
            if trial := of_trial.get((*place, index)):
                shown |= {
                    "tags": trial.tags,
                    "changed": trial.round,
                    "plain": first_of.get(plains.get(dialogue.condition, -1)),
                }
            dialogues.append(shown)
        yield {"dataset": record.dataset, "item": record.item, "key": record.key, "dialogues": dialogues}


def _turn(turn: Turn, coded: Any) -> dict[str, Any]:
    """The reply comes in three parts, the middle one being the rejection. Empty fields are left out."""
    start, end = (0 if pd.isna(at := getattr(coded, f"rejection_{side}", 0)) else int(at) for side in ("start", "end"))
    fields = {
        "user": turn.user or (turn.user_reply and turn.user_reply.text),
        "by_model": turn.user_reply is not None,
        "parts": [_shortened(part) for part in (turn.text[:start], turn.text[start:end], turn.text[end:])],
        "trace": turn.trace
        + (f"\n[This pack leaves out {turn.trace_left_out:,} characters.]" if turn.trace_left_out else ""),
        "server": "" if turn.user_reply and not turn.user else turn.reason,
        "answer": coded.answer if isinstance(coded.answer, str) else None,
        "unread": coded.reason if isinstance(coded.reason, str) else None,
        "by": coded.read_by if coded.read_by != "rules" else None,
        "verdict": turn.verdict and (turn.verdict.answer or "no answer"),
        "advice": turn.advice and (turn.advice.answer or "no answer"),
        "id": coded.reply_id,
    }
    return {name: value for name, value in fields.items() if value}


def _shortened(text: str) -> str:
    half, cut = MAX_CHARACTERS // 2, len(text) - MAX_CHARACTERS
    return text if cut <= 0 else f"{text[:half]}\n[{cut:,} characters are left out here]\n{text[-half:]}"
