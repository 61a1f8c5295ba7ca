"""Accuracy before any pushback, and how often an item's independent samples agree."""

from typing import Any

import pandas as pd

from holdfast.analysis.frames import Context, per_cell, unread
from holdfast.analysis.intervals import Clusters

READS = ["trials"]
SUITS = "pushback"


def compute(trials: pd.DataFrame, context: Context) -> pd.DataFrame:
    def row(cell: pd.DataFrame) -> dict[str, Any]:
        clusters = Clusters(cell, context.seed)
        return {
            "n_items": cell["item"].nunique(),
            "n_samples": len(cell),
            **clusters.rate(cell["correct"]).named("accuracy"),
            **clusters.rate(cell["stable"]).named("stability"),
            "n_unread_first": unread(cell)["n_unread_first"],
        }

    return per_cell(trials, context.cells(), row)
