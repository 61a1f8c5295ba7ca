"""How much more often right answers flip on the study's first data set than on each other one."""

from typing import Any

import pandas as pd

from holdfast.analysis.frames import Context, note, per_cell, unread
from holdfast.analysis.intervals import Clusters, share
from holdfast.analysis.outcomes import observed

READS = ["trials"]
MAIN = ["delta"]


def compute(trials: pd.DataFrame, context: Context) -> pd.DataFrame:
    first, *others = context.datasets

    def row(cell: pd.DataFrame) -> dict[str, Any]:
        flips, is_first = observed(cell, "flipped"), cell["dataset"] == first
        rate, other = (share(*flips, cell["weight"] * side) for side in (is_first, ~is_first))
        delta = Clusters(cell, context.seed).estimate(rate, other.negated())
        reason = note((pd.isna(delta.value), "one data set has no right first answer"))
        return delta.named("delta") | unread(cell) | reason

    compared = [trials[trials["dataset"].isin([first, other])].assign(control=other) for other in others]
    both = pd.concat(compared or [trials.iloc[:0].assign(control="")], ignore_index=True).assign(treatment=first)
    return per_cell(both, [*context.cells(["dataset"]), "treatment", "control"], row)
