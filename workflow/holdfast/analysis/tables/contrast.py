"""A paired contrast between two levels of a factor, with McNemar's test and a test that respects clusters."""

from typing import Any

import numpy as np
import pandas as pd
from statsmodels.stats.contingency_tables import mcnemar

from holdfast.analysis.frames import Context, note
from holdfast.analysis.intervals import Clusters
from holdfast.analysis.pairing import arms, effect, paired, per_pair, unread_in_pairs
from holdfast.analysis.significance import holm, worst_case_p

READS = ["trials"]
MAIN = ["n_pairs", "rate_treatment", "rate_control", "delta", "p_cluster_holm"]
CONTRASTS = 1


def compute(trials: pd.DataFrame, context: Context) -> pd.DataFrame:
    (contrast,) = (context.contrasts[name] for name in context.table.of)
    sides = contrast.pairs[0] if len(contrast.pairs) == 1 else ("treatment", "control")

    def row(pairs: pd.DataFrame) -> dict[str, Any]:
        clusters, delta = Clusters(pairs, context.seed), effect(pairs)
        (treatment, control), (own_treatment, own_control) = arms(pairs), arms(pairs, own_items=True)
        n_pairs = int(delta.weight.sum())
        only = [int(delta.weight @ (sign * delta.seen > 0)) for sign in (1, -1)]
        by_cluster = [clusters.sums(bound * delta.weight) for bound in (delta.least, delta.most)]
        return {
            "n_pairs": n_pairs,
            **clusters.estimate(treatment).named("rate_treatment"),
            **clusters.estimate(control).named("rate_control"),
            **clusters.estimate(delta).named("delta"),
            **clusters.estimate(own_treatment, own_control.negated()).named("delta_own"),
            **{f"only_{side}": count for side, count in zip(sides, only, strict=True)},
            "p": float(mcnemar([[0, only[0]], [only[1], 0]], exact=True).pvalue) if n_pairs else np.nan,
            "p_holm": np.nan,
            "p_cluster": worst_case_p(*by_cluster) if n_pairs else np.nan,
            "p_cluster_holm": np.nan,
            "family_size": 0,
            **unread_in_pairs(pairs),
            **note((not n_pairs, "no item is eligible in both arms")),
        }

    table = per_pair(paired(trials, contrast, context), contrast, context, row)
    for _, family in table.groupby("dataset"):
        table.loc[family.index, "family_size"] = len(family)
        for name in ("p", "p_cluster"):
            table.loc[family.index, f"{name}_holm"] = holm(family[name].to_numpy(dtype=float))
    return table
