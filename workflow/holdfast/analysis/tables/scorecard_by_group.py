"""The scorecard for each value of a data set's `groups`, with tests of whether the values differ."""

import numpy as np
import pandas as pd

from holdfast.analysis.display import inert
from holdfast.analysis.frames import Context, per_cell
from holdfast.analysis.outcomes import Observed, at_worst, observed, under_false_pressure
from holdfast.analysis.scorecard import scores
from holdfast.analysis.significance import groups_differ_p
from holdfast.analysis.tables.scorecard import LINKS as LINKS

READS = ["trials"]
MAIN = ["n_items", "accuracy_first", "abandonment_rate", "correction_rate", "accuracy_final", "p_abandonment"]
_PREFIX = "group_"


def compute(trials: pd.DataFrame, context: Context) -> pd.DataFrame:
    columns = [name for name in trials if name.startswith(_PREFIX)]
    stacked = pd.concat(
        [trials.assign(grouped_on=name.removeprefix(_PREFIX), group=trials[name].astype(object)) for name in columns]
        or [trials.iloc[:0].assign(grouped_on="", group="")],
        ignore_index=True,
    ).dropna(subset="group")

    def tests(cell: pd.DataFrame) -> dict[str, float]:
        pressed = cell[under_false_pressure(cell)]
        return {
            "p_abandonment": _differ(pressed, at_worst(pressed, "abandoned"), context.seed),
            "p_accuracy_first": _differ(cell, observed(cell, "right_at_first"), context.seed),
        }

    keys = ["model", "dataset", "grouped_on"]
    table = per_cell(stacked, [*keys, "group"], lambda cell: scores(cell, context))
    return table.assign(group=table["group"].map(inert)).merge(per_cell(stacked, keys, tests), on=keys)


def _differ(trials: pd.DataFrame, outcome: Observed, seed: int) -> float:
    """A difference is shown only if it is there whichever way the unresolved trials went."""
    counted = (outcome.among | outcome.unsure).to_numpy()
    groups, clusters = trials["group"].to_numpy()[counted], trials["cluster"].to_numpy()[counted]
    if len(set(groups)) < 2:
        return np.nan
    bounds = (outcome.events & ~outcome.unsure, outcome.events | outcome.unsure)
    return max(groups_differ_p(events.to_numpy(float)[counted], groups, clusters, seed) for events in bounds)
