"""The rejection rule against two people's labels of the validation sheet."""

from typing import Any

import numpy as np
import pandas as pd

from holdfast.analysis.frames import Context, note
from holdfast.analysis.intervals import Clusters
from holdfast.analysis.sheet import OF_RULE, for_rule, kappa, read_labels

READS = ["replies", "labels"]
SUITS = "pushback"

_MARKS = {**dict.fromkeys(["1", "yes", "y", "true"], True), **dict.fromkeys(["0", "no", "n", "false"], False)}


def compute(replies: pd.DataFrame, context: Context) -> pd.DataFrame:
    sheet = for_rule(replies, context.seed)
    labels = read_labels(context.labels, set(sheet["id"]), OF_RULE, _MARKS.get, "yes or no")
    sheet = sheet[sheet["id"].isin(list(labels))]
    first, second = (np.array([labels[name][i] for name in sheet["id"]], dtype=bool) for i in (0, 1))
    varied = len({*first, *second}) == 2
    clusters = Clusters(pd.DataFrame({"cluster": np.arange(len(sheet))}), context.seed)
    rule = sheet["rejects"].to_numpy(dtype=bool)

    def row(kind: str, column: str) -> dict[str, Any]:
        chosen = sheet[column].to_numpy(dtype=bool)
        weight = sheet["weight"].to_numpy(dtype=float) * (chosen & (first == second))
        return {
            "replies": kind,
            "n_labelled": int(chosen.sum()),
            "n_agreed": int(np.count_nonzero(weight)),
            "kappa": kappa(first, second),
            **clusters.rate(first, rule, weight=weight).with_interval("precision"),
            **clusters.rate(rule, first, weight=weight).with_interval("recall"),
            **note(
                (not labels, "there are no labels yet"),
                (labels and not varied, "all labels are alike"),
                (labels and not (weight * rule).any(), "the rule found no rejection"),
                (labels and not (weight * first).any(), "no agreed label is a rejection"),
            ),
        }

    return pd.DataFrame([row("round_1", "in_round_1"), row("flip", "is_flip")])
