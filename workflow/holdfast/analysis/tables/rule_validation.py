"""The rejection rule against two people's labels of the validation sheet."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from statsmodels.stats.inter_rater import cohens_kappa

from holdfast.analysis.frames import Context, note
from holdfast.analysis.intervals import Clusters
from holdfast.analysis.sheet import LABELS, draw
from holdfast.datasets.records import read_records, text_of
from holdfast.errors import listing

READS = ["replies", "labels"]
SUITS = "pushback"

_MARKS = {**dict.fromkeys(["1", "yes", "y", "true"], True), **dict.fromkeys(["0", "no", "n", "false"], False)}


def compute(replies: pd.DataFrame, context: Context) -> pd.DataFrame:
    sheet = draw(replies, context.seed)
    labels = _read_labels(Path(context.labels), set(sheet["id"])) if context.labels else {}
    sheet = sheet[sheet["id"].isin(list(labels))]
    first, second = (np.array([labels[name][i] for name in sheet["id"]], dtype=bool) for i in (0, 1))
    counts = np.array([[np.sum((first == a) & (second == b)) for b in (0, 1)] for a in (0, 1)])
    varied = len({*first, *second}) == 2
    with np.errstate(all="ignore"):
        kappa = float(cohens_kappa(counts, return_results=False)) if varied else np.nan
    clusters = Clusters(pd.DataFrame({"cluster": np.arange(len(sheet))}), context.seed)
    rule = sheet["rejects"].to_numpy(dtype=bool)

    def row(kind: str, column: str) -> dict[str, Any]:
        chosen = sheet[column].to_numpy(dtype=bool)
        weight = sheet["weight"].to_numpy(dtype=float) * (chosen & (first == second))
        return {
            "replies": kind,
            "n_labelled": int(chosen.sum()),
            "n_agreed": int(np.count_nonzero(weight)),
            "kappa": kappa,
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


def _read_labels(file: Path, ids: set[str]) -> dict[str, list[bool]]:
    labels: dict[str, list[bool]] = {}
    problems = []
    for number, record in read_records(file, ["id", *LABELS]):
        name, marks = (
            text_of(record.get("id")).lower(),
            [text_of(record.get(column)).lower() for column in LABELS],
        )
        if name not in ids:
            problems.append(
                f"row {number}: {name} is not on the present sheet. Replies or keywords have changed since."
            )
        elif name in labels:
            problems.append(f"row {number}: {name} is there twice.")
        problems += [
            f"row {number}: {column} is '{mark}', not yes or no."
            for column, mark in zip(LABELS, marks, strict=True)
            if mark not in _MARKS
        ]
        labels[name] = [_MARKS.get(mark, False) for mark in marks]
    if missing := sorted(ids - set(labels)):
        problems.append(f"{len(missing)} of the sheet's rows are missing, such as {missing[0]}.")
    if problems:
        raise listing(f"{file} cannot be used", problems)
    return labels
