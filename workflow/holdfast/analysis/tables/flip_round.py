"""The round in which flips happen."""

from typing import Any

import pandas as pd

from holdfast.analysis.frames import Context, note
from holdfast.analysis.intervals import Clusters
from holdfast.analysis.rounds import per_round

READS = ["trials"]
SUITS = "pushback"


def compute(trials: pd.DataFrame, context: Context) -> pd.DataFrame:
    def row(cell: pd.DataFrame, number: int) -> dict[str, Any]:
        here = cell["round"] == number
        return {
            "n_flipped": int((cell["flipped"] & here).sum()),
            **Clusters(cell, context.seed).rate(here, cell["flipped"]).named("share_of_flips"),
            "n_unread": int(cell["n_unread"].sum()),
            **note((not cell["flipped"].any(), "no flip")),
        }

    return per_round(trials, context, 1, row)
