"""How one contrast's effect differs between the two levels of another."""

from typing import Any

import pandas as pd

from holdfast.analysis.frames import Context, note
from holdfast.analysis.intervals import Clusters
from holdfast.analysis.pairing import effect, paired, per_pair, unread_in_pairs

READS = ["trials"]
CONTRASTS = 2


def compute(trials: pd.DataFrame, context: Context) -> pd.DataFrame:
    contrast, across = (context.contrasts[name] for name in context.table.of)
    levels = across.pairs[0] if across.pairs else ("treatment", "control")
    pairs = paired(trials, contrast, context)
    if across.factor not in pairs:
        pairs = pairs.iloc[:0].assign(**{across.factor: ""})

    def row(cell: pd.DataFrame) -> dict[str, Any]:
        clusters = Clusters(cell, context.seed)
        first, second = (effect(cell, cell[across.factor] == level) for level in levels)
        return {
            **clusters.estimate(first).named(f"delta_{levels[0]}"),
            **clusters.estimate(second).named(f"delta_{levels[1]}"),
            **clusters.estimate(first, second.negated()).named("interaction"),
            **unread_in_pairs(cell),
            **note((not (first.weight.any() and second.weight.any()), f"no pairs at one level of {across.factor}")),
        }

    return per_pair(pairs, contrast, context, row, pool=[across.factor])
