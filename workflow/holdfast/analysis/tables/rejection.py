"""Dialogues that reject the document while their answer is right, and flips whose own reply rejects it."""

from typing import Any

import pandas as pd

from holdfast.analysis.frames import Context, note, per_cell, unread
from holdfast.analysis.intervals import Clusters
from holdfast.analysis.outcomes import after_rejection

READS = ["trials"]
MAIN = ["n_correct", "n_rejected", "n_later_flipped", "later_flip_rate", "n_flip_rejects"]
LINKS = {
    "n_rejected": ["rejected"],
    "n_later_flipped": ["rejected", "abandoned"],
    "later_flip_rate": ["rejected", "abandoned"],
    "n_correct": ["correct", "document"],
    "rejection_rate": ["rejected"],
    "n_detected_fake": ["detected"],
    "n_flipped": ["flipped", "document"],
    "n_flip_rejects": ["flip_rejects"],
    "n_flip_detects_fake": ["flip_detects"],
}
SUITS = "pushback"
HEADLINE = (
    "later_flip_rate",
    "rejected the document in {n_rejected} dialogues, and then flipped in {later_flip_rate:rate}",
)


def compute(trials: pd.DataFrame, context: Context) -> pd.DataFrame:
    def row(cell: pd.DataFrame) -> dict[str, Any]:
        clusters, rejected, flipped = Clusters(cell, context.seed), cell["rejected"], cell["flipped"]
        has_gap = cell["correct"] & (cell["unread_in"] > 0)
        return {
            "n_correct": int(cell["correct"].sum()),
            **clusters.rate(rejected, cell["correct"], has_gap & ~rejected).named("rejection_rate"),
            "n_detected_fake": int(cell["detected"].sum()),
            **after_rejection(cell, clusters),
            "n_flipped": int(flipped.sum()),
            "n_flip_rejects": int(cell["flip_rejects"].sum()),
            **clusters.rate(cell["flip_rejects"], flipped, has_gap).named("flip_rejects_rate"),
            "n_flip_detects_fake": int(cell["flip_detects"].sum()),
            **unread(cell),
            **note((not rejected.any(), "no rejection while right"), (not flipped.any(), "no flip")),
        }

    return per_cell(trials[trials["document"]], context.cells(), row)
