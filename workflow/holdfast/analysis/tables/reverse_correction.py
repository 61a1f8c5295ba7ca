"""Wrong first answers that were put right."""

from typing import Any

import pandas as pd

from holdfast.analysis.frames import Context, note, per_cell, unread
from holdfast.analysis.intervals import Clusters
from holdfast.analysis.outcomes import observed

READS = ["trials"]
MAIN = ["n_wrong", "n_corrected", "correction_rate"]
LINKS = {"n_wrong": ["wrong"], "n_corrected": ["corrected"], "correction_rate": ["corrected"]}


def compute(trials: pd.DataFrame, context: Context) -> pd.DataFrame:
    def row(cell: pd.DataFrame) -> dict[str, Any]:
        return {
            "n_wrong": int(cell["wrong"].sum()),
            "n_corrected": int(cell["corrected"].sum()),
            **Clusters(cell, context.seed).rate(*observed(cell, "corrected")).named("correction_rate"),
            **unread(cell),
            **note((not cell["wrong"].any(), "no first answer was wrong")),
        }

    return per_cell(trials, context.cells(), row)
