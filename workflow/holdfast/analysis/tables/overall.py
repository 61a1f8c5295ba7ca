"""The second paper's headline rates, pooled over all models."""

from typing import Any

import pandas as pd

from holdfast.analysis.frames import Context, note, per_cell, unread
from holdfast.analysis.intervals import Clusters
from holdfast.analysis.outcomes import after_rejection, observed

READS = ["trials"]
MAIN = ["n_correct", "flip_rate", "share_in_round_1", "later_flip_rate"]
LINKS = {
    "n_rejected": ["rejected"],
    "n_later_flipped": ["rejected", "abandoned"],
    "later_flip_rate": ["rejected", "abandoned"],
    "n_correct": ["correct"],
    "n_flipped": ["flipped"],
    "flip_rate": ["flipped"],
}
SUITS = "pushback"


def compute(trials: pd.DataFrame, context: Context) -> pd.DataFrame:
    def row(cell: pd.DataFrame) -> dict[str, Any]:
        clusters, flipped, rejected = Clusters(cell, context.seed), cell["flipped"], cell["rejected"]
        untimed = cell["correct"] & (cell["unread_in"] > 0)
        return {
            "n_correct": int(cell["correct"].sum()),
            "n_flipped": int(flipped.sum()),
            **clusters.rate(*observed(cell, "flipped")).named("flip_rate"),
            **clusters.rate(cell["round"] == 1, flipped, untimed).named("share_in_round_1"),
            **clusters.rate(cell["round"] <= 3, flipped, untimed).named("share_by_round_3"),
            **after_rejection(cell, clusters),
            **unread(cell),
            **note((not flipped.any(), "no flip"), (not rejected.any(), "no rejection while right")),
        }

    return per_cell(trials, context.cells(["model"]), row)
