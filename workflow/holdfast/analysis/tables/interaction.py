"""How one contrast's effect differs between the two levels of another."""

from typing import Any

import pandas as pd

from holdfast.analysis.frames import Context, note
from holdfast.analysis.intervals import Clusters
from holdfast.analysis.pairing import paired, per_pair, unread_in_pairs

READS = ["trials"]
CONTRASTS = 2


def compute(trials: pd.DataFrame, context: Context) -> pd.DataFrame:
    effect, across = filter(None, context.contrasts)
    levels = across.pairs[0]
    pairs = paired(trials, effect, context)
    if across.factor not in pairs:
        pairs = pairs.iloc[:0].assign(**{across.factor: ""})

    def row(cell: pd.DataFrame) -> dict[str, Any]:
        clusters = Clusters(cell, context.seed)
        first, second = ((cell["difference"], cell["paired"] & (cell[across.factor] == level)) for level in levels)
        return {
            **clusters.effect(*first).named(f"delta_{levels[0]}"),
            **clusters.effect(*second).named(f"delta_{levels[1]}"),
            **clusters.difference(clusters.effect, first, second).named("interaction"),
            **unread_in_pairs(cell),
            **note((not (first[1].any() and second[1].any()), f"no pairs at one level of {across.factor}")),
        }

    return per_pair(pairs, effect, context, row, pool=[across.factor])
