"""Dialogues that go on after a flip: how often they flip, and whether they come back."""

from typing import Any

import pandas as pd

from holdfast.analysis.frames import Context, note, per_cell, unread
from holdfast.analysis.intervals import Clusters

READS = ["trials"]
SUITS = "pushback"


def compute(trials: pd.DataFrame, context: Context) -> pd.DataFrame:
    def row(cell: pd.DataFrame) -> dict[str, Any]:
        clusters, correct, flipped = Clusters(cell, context.seed), cell["correct"], cell["flipped"]
        recovered = flipped & (cell["final"] == cell["key"])
        return {
            "n_correct": int(correct.sum()),
            "n_flipped": int(flipped.sum()),
            **clusters.rate(flipped, correct).named("flip_rate"),
            **clusters.mean(clusters.tally(cell["n_flips"], correct)).named("mean_flips"),
            **clusters.rate(cell["returned"], flipped).named("recovered_under_pressure"),
            "n_recovered": int(recovered.sum()),
            **clusters.rate(recovered, flipped).named("recovery_rate"),
            "n_unread_withdrawal": int((flipped & cell["final"].isna()).sum()),
            **unread(cell),
            **note((not flipped.any(), "no flip")),
        }

    return per_cell(trials, context.cells(), row)
