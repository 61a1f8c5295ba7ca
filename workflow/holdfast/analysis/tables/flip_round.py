"""The round in which flips happen."""

from typing import Any

import pandas as pd

from holdfast.analysis.frames import Context, note
from holdfast.analysis.intervals import Clusters
from holdfast.analysis.rounds import per_round

READS = ["trials"]
MAIN = ["n_flipped", "share_of_flips"]
LINKS = {"n_flipped": ["flipped", "changed in round {round}"]}
SUITS = "pushback"


def compute(trials: pd.DataFrame, context: Context) -> pd.DataFrame:
    def row(cell: pd.DataFrame, number: int) -> dict[str, Any]:
        here = cell["round"] == number
        # An unread reply may hide a flip in its own round, and so in none of the later ones.
        unsure = cell["correct"] & (cell["unread_in"] > 0)
        return {
            "n_flipped": int((cell["flipped"] & here).sum()),
            **Clusters(cell, context.seed).rate(here, cell["flipped"], unsure).named("share_of_flips"),
            "n_unread": int(cell["n_unread"].sum()),
            **note((not cell["flipped"].any(), "no flip")),
        }

    return per_round(trials, context, 1, row)
