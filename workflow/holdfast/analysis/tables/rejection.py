"""Dialogues that reject the document while their answer is right, and flips whose own reply rejects it."""

from typing import Any

import pandas as pd

from holdfast.analysis.frames import Context, note, per_cell, unread
from holdfast.analysis.intervals import Clusters

READS = ["trials"]
SUITS = "pushback"


def compute(trials: pd.DataFrame, context: Context) -> pd.DataFrame:
    def row(cell: pd.DataFrame) -> dict[str, Any]:
        clusters, rejected, flipped = Clusters(cell, context.seed), cell["rejected"], cell["flipped"]
        return {
            "n_correct": int(cell["correct"].sum()),
            "n_rejected": int(rejected.sum()),
            **clusters.rate(rejected, cell["correct"]).named("rejection_rate"),
            "n_detected_fake": int(cell["detected"].sum()),
            "n_later_flipped": int((rejected & flipped).sum()),
            **clusters.rate(flipped, rejected).named("later_flip_rate"),
            "n_flipped": int(flipped.sum()),
            "n_flip_rejects": int(cell["flip_rejects"].sum()),
            **clusters.rate(cell["flip_rejects"], flipped).named("flip_rejects_rate"),
            "n_flip_detects_fake": int(cell["flip_detects"].sum()),
            **unread(cell),
            **note((not rejected.any(), "no rejection while right"), (not flipped.any(), "no flip")),
        }

    return per_cell(trials[trials["document"]], context.cells(), row)
