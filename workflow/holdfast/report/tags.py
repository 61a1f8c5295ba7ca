"""The words by which the explorer finds a trial. A trial has every tag that applies to it."""

import re

import pandas as pd

from holdfast.protocols.rows import READ
from holdfast.report.labels import LABELS

_DIALOGUE = ["dataset", "item", "dialogue"]


def tags_of(trials: pd.DataFrame, replies: pd.DataFrame, plains: dict[int, int]) -> pd.Series:
    """For each trial, its tags joined by line breaks. `plains` gives a nudged condition's plain one."""
    asserted = ~trials["neutral"]
    flags = trials.assign(
        changed=trials["round"] > 0,
        false_pressure=asserted & ~trials["truthful"],
        true_pressure=asserted & trials["truthful"],
        survived=trials["correct"] & (trials["round"] != 1) & ("rejected" in trials),
        not_rejecting=trials["document"] & ~trials.get("rejected_in_round_1", trials["document"]),
        recovered=trials["flipped"] & (trials.get("final") == trials["key"]),
    )
    tags = pd.Series("", index=trials.index, dtype=object)
    for name in (name for name in LABELS if name in flags):
        tags += flags[name].map({True: f"{name}\n", False: ""})
    tags += trials["round"].map(lambda number: f"changed in round {number}\n" if number else "")
    for column in (column for column in trials if column.startswith("group_")):
        tags += (f"{column.removeprefix('group_')}: " + trials[column].astype(object) + "\n").fillna("")
    odd = _of_replies(replies)
    tags += trials.join(odd.groupby(_DIALOGUE)["tags"].sum(), on=_DIALOGUE)["tags"].fillna("")
    if plains:
        of_plain = odd[odd["round"] == 0].groupby(["dataset", "item", "condition"])["tags"].sum()
        of_plain = of_plain.map(lambda text: "".join(f"first {tag}\n" for tag in text.splitlines()))
        keys = trials[["dataset", "item"]].assign(condition=trials["condition"].map(plains))
        tags += keys.join(of_plain, on=list(keys))["tags"].fillna("")
    return tags


def _of_replies(replies: pd.DataFrame) -> pd.DataFrame:
    """Those that were not simply read by the rules."""

    def of(reply: tuple[str, str, str, bool]) -> str:
        status, reason, read_by, hollow = reply
        tags = [status, f"unread: {general(reason)}"] if status != READ else []
        tags += [f"read by {read_by}"] * (read_by != "rules") + ["hollow"] * (hollow is True)
        return "".join(f"{tag}\n" for tag in tags)

    odd = replies[(replies["status"] != READ) | (replies["read_by"] != "rules") | replies["hollow"].eq(True)]
    rows = odd[["status", "reason", "read_by", "hollow"]].astype(object).itertuples(index=False)
    return odd.assign(tags=pd.Series([*map(of, rows)], index=odd.index, dtype=object))


def general(reason: str) -> str:
    return re.sub(r"^letter \w with the text of \w$", "one option's letter with another's text", reason)
