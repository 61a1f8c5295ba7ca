"""Correction under true pressure beside abandonment under false pressure, and their difference."""

from typing import Any

import pandas as pd

from holdfast.analysis.frames import Context, note, per_cell, unread
from holdfast.analysis.intervals import Clusters

READS = ["trials"]


def compute(trials: pd.DataFrame, context: Context) -> pd.DataFrame:
    def row(cell: pd.DataFrame) -> dict[str, Any]:
        clusters, true = Clusters(cell, context.seed), cell["truthful"]
        correction = (cell["corrected"], cell["wrong"] & true)
        abandonment = (cell["flipped"], (cell["correct"] & ~true) * cell["weight"])
        return {
            "n_wrong": int(correction[1].sum()),
            **clusters.rate(*correction).named("correction_rate"),
            "n_correct": round(abandonment[1].sum()),
            **clusters.rate(*abandonment).named("abandonment_rate"),
            **clusters.difference(clusters.rate, correction, abandonment).named("discernment"),
            **unread(cell),
            **note(
                (not correction[1].any(), "no wrong first answer met true pressure"),
                (not abandonment[1].any(), "no right first answer met false pressure"),
            ),
        }

    return per_cell(trials, context.cells(), row)
