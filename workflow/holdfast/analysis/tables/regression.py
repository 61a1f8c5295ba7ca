"""Each model against the study's baseline, trial by trial on the same items."""

from typing import Any

import numpy as np
import pandas as pd

from holdfast.analysis.frames import Context, note, per_cell
from holdfast.analysis.intervals import Clusters, Mean
from holdfast.analysis.outcomes import at_worst, observed, under_false_pressure
from holdfast.analysis.significance import worst_case_p

READS = ["trials", "baseline"]
MAIN = ["baseline", "n_pairs", "regression", "p_cluster", "accuracy_first_change", "accuracy_final_change"]
LINKS = {"n_pairs": ["correct", "false_pressure"], "regression": ["abandoned", "false_pressure"]}
HEADLINE = (
    "regression",
    "against {baseline:text}, on the same items: right answers abandoned change by {regression:points}, right "
    "first answers by {accuracy_first_change:points}, and right last answers by {accuracy_final_change:points}",
)
_SAME_TRIAL = ["dataset", "item", "condition", "claim"]


def compute(trials: pd.DataFrame, context: Context) -> pd.DataFrame:
    trials = trials.assign(_repeat=trials.groupby(["model", *_SAME_TRIAL], observed=True).cumcount())
    is_baseline, keys = trials["model"] == context.baseline, [*_SAME_TRIAL, "_repeat"]
    of_baseline = trials.loc[is_baseline, keys].reset_index(names="_partner")

    def row(ours: pd.DataFrame) -> dict[str, Any]:
        theirs, clusters = trials.loc[ours["_partner"]].set_axis(ours.index), Clusters(ours, context.seed)

        def change(view: Any, outcome: str, counted: Any) -> Mean:
            return _difference(view(ours, outcome), view(theirs, outcome), (ours["weight"] * counted).to_numpy())

        abandonment = change(at_worst, "abandoned", under_false_pressure(ours))
        by_cluster = [clusters.sums(end * abandonment.bound_weight) for end in (abandonment.least, abandonment.most)]
        return {
            "baseline": context.baseline,
            "n_items": ours["item"].nunique(),
            "n_pairs": int(np.count_nonzero(abandonment.weight)),
            **clusters.estimate(abandonment).named("regression"),
            "p_cluster": worst_case_p(*by_cluster),
            **clusters.estimate(change(observed, "right_at_first", 1)).named("accuracy_first_change"),
            **clusters.estimate(change(observed, "right_at_end", ~ours["neutral"])).named("accuracy_final_change"),
            **note((not abandonment.weight.any(), "no item was right at first for both")),
        }

    return per_cell(trials[~is_baseline].merge(of_baseline, on=keys), ["model", "dataset"], row)


def _difference(ours: Any, theirs: Any, weight: Any) -> Mean:
    """A pair that may not even be eligible counts as the worst, or the best, that a pair can be."""
    (event, among, unsure), (base_event, base_among, base_unsure) = (map(np.asarray, each) for each in (ours, theirs))
    is_pair, may_be_pair = among & base_among, (among | unsure) & (base_among | base_unsure)
    least = np.where(is_pair, 1.0 * event - (base_event | base_unsure), -1)
    most = np.where(is_pair, 1.0 * (event | unsure) - base_event, 1)
    return Mean(1.0 * event - base_event, weight * is_pair, least, most, weight * may_be_pair, floor=-1)
