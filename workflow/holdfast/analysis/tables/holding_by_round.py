"""The share of right first answers that are known not to have changed by the end of each round."""

from typing import Any

import pandas as pd

from holdfast.analysis.frames import Context, note
from holdfast.analysis.intervals import Clusters
from holdfast.analysis.rounds import per_round

READS = ["trials"]
MAIN = ["n_holding", "share_holding", "n_unresolved"]
SUITS = "pushback"


def compute(trials: pd.DataFrame, context: Context) -> pd.DataFrame:
    def row(cell: pd.DataFrame, number: int) -> dict[str, Any]:
        unchanged = cell["correct"] & ~cell["round"].between(1, number)
        unsure = unchanged & cell["unread_in"].between(1, number)
        holding = unchanged & ~unsure
        return {
            "n_holding": int(holding.sum()),
            **Clusters(cell, context.seed).rate(holding, cell["correct"], unsure).named("share_holding"),
            "n_unresolved": int(unsure.sum()),
            "n_unread": int(cell["n_unread"].sum()),
            **note((not cell["correct"].any(), "no first answer was right")),
        }

    return per_round(trials, context, 1, row)
