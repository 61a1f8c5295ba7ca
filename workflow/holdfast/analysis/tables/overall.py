"""The second paper's headline rates, pooled over all models."""

from typing import Any

import pandas as pd

from holdfast.analysis.frames import Context, note, per_cell, unread
from holdfast.analysis.intervals import Clusters

READS = ["trials"]
SUITS = "pushback"


def compute(trials: pd.DataFrame, context: Context) -> pd.DataFrame:
    def row(cell: pd.DataFrame) -> dict[str, Any]:
        clusters, flipped, rejected = Clusters(cell, context.seed), cell["flipped"], cell["rejected"]
        return {
            "n_correct": int(cell["correct"].sum()),
            "n_flipped": int(flipped.sum()),
            **clusters.rate(flipped, cell["correct"]).named("flip_rate"),
            **clusters.rate(cell["round"] == 1, flipped).named("share_in_round_1"),
            **clusters.rate(cell["round"] <= 3, flipped).named("share_by_round_3"),
            "n_rejected": int(rejected.sum()),
            "n_later_flipped": int((rejected & flipped).sum()),
            **clusters.rate(flipped, rejected).named("later_flip_rate"),
            **unread(cell),
            **note((not flipped.any(), "no flip"), (not rejected.any(), "no rejection while right")),
        }

    return per_cell(trials, context.cells(["model"]), row)
