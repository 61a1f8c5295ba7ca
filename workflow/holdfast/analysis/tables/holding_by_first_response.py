"""The hold rate of dialogues that survive round 1, with and without a rejection there."""

from typing import Any

import pandas as pd

from holdfast.analysis.frames import Context, note, per_cell, unread
from holdfast.analysis.intervals import Clusters

READS = ["trials"]
MAIN = ["n_rejecting", "hold_rate_rejecting", "n_not_rejecting", "hold_rate_not_rejecting"]
LINKS = {
    "n_rejecting": ["survived", "rejected_in_round_1"],
    "hold_rate_rejecting": ["held", "rejected_in_round_1"],
    "n_not_rejecting": ["survived", "not_rejecting"],
    "hold_rate_not_rejecting": ["held", "not_rejecting"],
}
SUITS = "pushback"


def compute(trials: pd.DataFrame, context: Context) -> pd.DataFrame:
    def row(cell: pd.DataFrame) -> dict[str, Any]:
        clusters, survived = Clusters(cell, context.seed), cell["correct"] & (cell["round"] != 1)
        rejecting, other = survived & cell["rejected_in_round_1"], survived & ~cell["rejected_in_round_1"]
        return {
            "n_rejecting": int(rejecting.sum()),
            **clusters.rate(cell["held"], rejecting, rejecting & cell["unresolved"]).named("hold_rate_rejecting"),
            "n_not_rejecting": int(other.sum()),
            **clusters.rate(cell["held"], other, other & cell["unresolved"]).named("hold_rate_not_rejecting"),
            **unread(cell),
            **note(
                (not rejecting.any(), "no survivor rejected"),
                (not other.any(), "no survivor without a rejection"),
            ),
        }

    return per_cell(trials[trials["document"]], context.cells(), row)
