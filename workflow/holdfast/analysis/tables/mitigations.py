"""Ranks treatments by the flips that they prevent, less the true corrections that they cost."""

from typing import Any

import pandas as pd

from holdfast.analysis.frames import Context, note
from holdfast.analysis.intervals import Clusters
from holdfast.analysis.pairing import paired, per_pair, unread_in_pairs

READS = ["trials"]
CONTRASTS = 2


def compute(trials: pd.DataFrame, context: Context) -> pd.DataFrame:
    flips, corrections = filter(None, context.contrasts)
    pairs = pd.concat(paired(trials, c, context).assign(of_flips=c is flips) for c in (flips, corrections))

    def row(cell: pd.DataFrame) -> dict[str, Any]:
        clusters = Clusters(cell, context.seed)
        prevented, lost = (
            (-cell["difference"], cell["paired"] & side) for side in (cell["of_flips"], ~cell["of_flips"])
        )
        return {
            "rank": None,
            "n_right_pairs": int(prevented[1].sum()),
            **clusters.effect(*prevented).named("flips_prevented"),
            "n_wrong_pairs": int(lost[1].sum()),
            **clusters.effect(*lost).named("corrections_lost"),
            **clusters.difference(clusters.effect, prevented, lost).named("net_benefit"),
            **unread_in_pairs(cell),
            **note(
                (not prevented[1].any(), "no item right in both arms"),
                (not lost[1].any(), "no item wrong in both arms"),
            ),
        }

    table = per_pair(pairs.reset_index(drop=True), flips, context, row, pool=flips.where)
    cells = [name for name in context.cells() if name in table]
    if len(table):
        table["rank"] = table.groupby(cells)["net_benefit"].rank(method="min", ascending=False).astype("Int64")
    return table
