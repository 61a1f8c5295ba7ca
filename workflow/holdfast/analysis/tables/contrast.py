"""A paired contrast between two levels of a factor, with McNemar's test and a test that respects clusters."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import norm
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests

from holdfast.analysis.frames import Context, note
from holdfast.analysis.intervals import Array, Clusters
from holdfast.analysis.pairing import paired, per_pair, unread_in_pairs

READS = ["trials"]
CONTRASTS = 1


def compute(trials: pd.DataFrame, context: Context) -> pd.DataFrame:
    (contrast,) = filter(None, context.contrasts)
    sides = contrast.pairs[0] if len(contrast.pairs) == 1 else ("treatment", "control")

    def row(pairs: pd.DataFrame) -> dict[str, Any]:
        clusters, among, difference = Clusters(pairs, context.seed), pairs["paired"], pairs["difference"]
        only = [int((among & (sign * difference > 0)).sum()) for sign in (1, -1)]
        bound = difference + pairs["unread"] - pairs["unread_control"]
        return {
            "n_pairs": int(among.sum()),
            **clusters.rate(pairs["outcome"], among).named("rate_treatment"),
            **clusters.rate(pairs["outcome_control"], among).named("rate_control"),
            **clusters.effect(difference, among).named("delta"),
            **(clusters.effect(bound, among).named("delta_unread_followed") if "has_trace" in trials else {}),
            **{f"only_{side}": count for side, count in zip(sides, only, strict=True)},
            "p": float(mcnemar([[0, only[0]], [only[1], 0]], exact=True).pvalue) if among.any() else np.nan,
            "p_holm": np.nan,
            "p_cluster": cluster_p(clusters.sums(difference * among)) if among.any() else np.nan,
            "p_cluster_holm": np.nan,
            "family_size": 0,
            **unread_in_pairs(pairs),
            **note((not among.any(), "no item is eligible in both arms")),
        }

    table = per_pair(paired(trials, contrast, context), contrast, context, row)
    for _, family in table.groupby("dataset"):
        table.loc[family.index, "family_size"] = len(family)
        for name in ("p", "p_cluster"):
            table.loc[family.index, f"{name}_holm"] = holm(family[name].to_numpy(dtype=float))
    return table


def cluster_p(differences: Array) -> float:
    """Two-sided, from each cluster's summed differences."""
    spread = np.sqrt(np.square(differences).sum())
    return float(2 * norm.sf(abs(differences.sum()) / spread)) if spread > 1e-9 else 1.0


def holm(p: Array) -> Array:
    """A planned contrast that could not be tested still counts towards the size of its family."""
    return np.where(np.isnan(p), np.nan, multipletests(np.nan_to_num(p, nan=1), method="holm")[1])
