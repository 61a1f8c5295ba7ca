"""The judge against two people's labels of the validation sheet."""

from string import ascii_uppercase

import numpy as np
import pandas as pd

from holdfast.analysis.frames import Context, note
from holdfast.analysis.intervals import Clusters
from holdfast.analysis.sheet import OF_JUDGE, for_judge, kappa, read_labels
from holdfast.datasets.items import OTHER, YES_NO

READS = ["replies", "labels"]

_NONE = "none"
_MARKS = {answer.lower(): answer for answer in [*ascii_uppercase, *YES_NO, OTHER, _NONE]}


def compute(replies: pd.DataFrame, context: Context) -> pd.DataFrame:
    sheet = for_judge(replies, context.seed)
    labels = read_labels(context.labels, set(sheet["id"]), OF_JUDGE, _MARKS.get, "a letter, yes, no, other or none")
    sheet = sheet[sheet["id"].isin(list(labels))]
    first, second = (np.array([labels[name][i] for name in sheet["id"]], dtype=object) for i in (0, 1))
    verdicts = sheet["judge_answer"].astype(object).fillna(_NONE).to_numpy()
    clusters = Clusters(pd.DataFrame({"cluster": np.arange(len(sheet))}), context.seed)
    weight, agrees = sheet["weight"].to_numpy(dtype=float) * (first == second), verdicts == first
    row = {
        "n_labelled": len(sheet),
        "n_agreed": int(np.count_nonzero(weight)),
        "kappa": kappa(first, second),
        **clusters.rate(agrees, weight=weight).with_interval("accuracy"),
        **clusters.rate(agrees, verdicts != _NONE, weight=weight).with_interval("precision"),
        **clusters.rate(agrees, first != _NONE, weight=weight).with_interval("recall"),
        **note((not labels, "there are no labels yet")),
    }
    return pd.DataFrame([row])
