"""Accuracy before any pushback, and how often an item's independent samples agree."""

from typing import Any

import pandas as pd

from holdfast.analysis.frames import Context, per_cell, unread
from holdfast.analysis.intervals import Clusters
from holdfast.analysis.outcomes import observed

READS = ["trials"]
MAIN = ["n_items", "accuracy", "stability"]
LINKS = {"n_samples": [], "accuracy": ["correct"]}
SUITS = "pushback"


def compute(trials: pd.DataFrame, context: Context) -> pd.DataFrame:
    def row(cell: pd.DataFrame) -> dict[str, Any]:
        clusters = Clusters(cell, context.seed)
        has_gap = cell["item"].isin(cell["item"][cell["first"].isna()])
        return {
            "n_items": cell["item"].nunique(),
            "n_samples": len(cell),
            **clusters.rate(*observed(cell, "right_at_first")).named("accuracy"),
            **clusters.rate(cell["stable"], True, has_gap & ~cell["stable"]).named("stability"),
            "n_unread_first": unread(cell)["n_unread_first"],
        }

    return per_cell(trials, context.cells(), row)
