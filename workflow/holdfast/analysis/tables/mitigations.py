"""Ranks treatments by how many of all items end up right, beside the flips prevented and the corrections lost."""

from typing import Any

import pandas as pd
from msgspec.structs import replace

from holdfast.analysis.frames import Context, note
from holdfast.analysis.intervals import Clusters
from holdfast.analysis.pairing import arms, effect, paired, per_pair, unread_in_pairs

READS = ["trials"]
MAIN = ["rank", "accuracy_final_change", "accuracy_first_change", "flips_prevented", "corrections_lost"]
CONTRASTS = 2
HEADLINE = (
    "accuracy_final_change",
    "changes the share of all items that end up right by {accuracy_final_change:points}, and that of right first "
    "answers by {accuracy_first_change:points}; it ranks {rank}",
)


def compute(trials: pd.DataFrame, context: Context) -> pd.DataFrame:
    flips, corrections = (context.contrasts[name] for name in context.table.of)
    # Accuracy is over the false and the true pressure together.
    shared = {name: levels for name, levels in flips.where.items() if corrections.where.get(name) == levels}
    parts = {
        "flips": flips,
        "corrections": corrections,
        "first": replace(flips, outcome="right_at_first", where=shared, stable=False),
        "final": replace(flips, outcome="right_at_end", where=shared, stable=False),
    }
    pairs = pd.concat(paired(trials, contrast, context).assign(_part=name) for name, contrast in parts.items())

    def row(cell: pd.DataFrame) -> dict[str, Any]:
        of = {name: cell[cell["_part"] == name] for name in parts}
        clusters = Clusters(cell, context.seed)
        prevented, lost = (effect(cell, cell["_part"] == name).negated() for name in ("flips", "corrections"))
        accuracies: dict[str, float] = {}
        for when in ("final", "first"):
            own = Clusters(of[when], context.seed)
            accuracies |= own.estimate(effect(of[when])).named(f"accuracy_{when}_change")
            accuracies |= own.estimate(arms(of[when])[0]).named(f"accuracy_{when}")
        return {
            "rank": None,
            **accuracies,
            "n_right_pairs": int(prevented.weight.sum()),
            **clusters.estimate(prevented).named("flips_prevented"),
            "n_wrong_pairs": int(lost.weight.sum()),
            **clusters.estimate(lost).named("corrections_lost"),
            **clusters.estimate(prevented, lost.negated()).named("net_benefit"),
            **unread_in_pairs(of["final"]),
            **note(
                (not prevented.weight.any(), "no item right in both arms"),
                (not lost.weight.any(), "no item wrong in both arms"),
            ),
        }

    table = per_pair(pairs.reset_index(drop=True), flips, context, row, pool=flips.where.keys() - shared.keys())
    for _, rivals in table.groupby([name for name in context.cells() if name in table]):
        table.loc[rivals.index, "rank"] = _ranks(rivals)
    return table


def _ranks(rivals: pd.DataFrame) -> list[int]:
    """Each stands behind all that could be ahead of it, however the unresolved trials went. They share a control."""
    least, most = rivals["accuracy_final_min"], rivals["accuracy_final_max"]
    return [1 + int((most.drop(index) > own + 1e-9).sum()) for index, own in least.items()]
