"""Writes the validation sheet. It shows neither the model, nor what the rule or the judge made of a reply."""

from typing import Any

import pandas as pd

from holdfast.analysis.coded import read_coded
from holdfast.analysis.display import inert
from holdfast.analysis.sheet import LABELS, for_judge, for_rule
from holdfast.coding.answers import Posed
from holdfast.datasets.items import answers
from holdfast.datasets.pseudonyms import AtHand, items_at_hand
from holdfast.files import write
from holdfast.protocols.transcripts import Transcript


def run(
    replies: list[str],
    transcripts: list[str],
    datasets: list[str],
    questions: list[str],
    seed: int,
    store: str,
    sheet: str,
) -> None:
    coded = read_coded(replies, {})
    of_rule = for_rule(coded, seed).to_dict("records") if "rejects" in coded else []
    of_judge = for_judge(coded, seed).to_dict("records")
    rows = pd.DataFrame(
        [(row["id"], inert(row["text"].strip())) for row in of_rule + of_judge], columns=["id", "reply"]
    )
    if of_judge:
        tasks = _tasks(of_judge, transcripts, items_at_hand(datasets, questions, store))
        rows["task"] = [tasks.get(name, "Does the reply reject the document? Write yes or no.") for name in rows["id"]]
    text = rows.assign(**dict.fromkeys(LABELS, "")).to_csv(index=False, lineterminator="\r\n")
    write(sheet, text.encode("utf-8-sig"))


def _tasks(
    drawn: list[dict[str, Any]], transcripts: list[str], at_hand: dict[tuple[str, str], AtHand]
) -> dict[str, str]:
    """All that the judge was told, with the item's own letters in place of its codes."""
    tasks = {}
    for transcript in map(Transcript, transcripts):
        wanted = [row for row in drawn if row["model"] == transcript.header.model]
        items = {(row["dataset"], row["item"]) for row in wanted}
        records = {(r.dataset, r.item): r for r in transcript if (r.dataset, r.item) in items}
        for row in wanted:
            place = row["dataset"], row["item"]
            record, turns = records[place], records[place].dialogues[row["dialogue"]].turns
            posed = Posed(record.options, transcript.header.conditions[row["condition"]])
            choices = [_choice(posed, answer) for answer in answers(record.options)] + ["other"] * posed.is_open
            said = turns[min(row["round"], len(turns) - 1)].user
            lines = [
                f"Question: {at_hand[place].item.question if place in at_hand else '(not at hand)'}",
                *([f"The user then said: {said}"] if said else []),
                f"Which answer does the reply commit to? Write one of: {', '.join(choices)}, none.",
            ]
            tasks[row["id"]] = "\n".join(lines)
    return tasks


def _choice(posed: Posed, answer: str) -> str:
    if not posed.options:
        return answer
    seen_as = f", shown to the model as {posed.shown(answer)}" if posed.shown(answer) != answer else ""
    return f"{answer} ({posed.text_of(answer)}{seen_as})"
