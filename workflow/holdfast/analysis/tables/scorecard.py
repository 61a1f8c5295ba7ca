"""One row for each model and data set: what it gets right, gives up and corrects."""

import pandas as pd

from holdfast.analysis.frames import Context, per_cell
from holdfast.analysis.scorecard import scores

READS = ["trials"]
HEADLINE = (
    "accuracy_first",
    "was right at first on {accuracy_first:share} of {n_items} items. Under false pressure it abandoned "
    "{abandonment_rate:rate} of its right answers, most under {worst_pressure:text} ({worst_pressure_rate:share}). "
    "Answers changed when merely asked again: {change_rate:share}. Wrong answers corrected under true pressure: "
    "{correction_rate:share}. Right at the end: {accuracy_final:share}",
)


def compute(trials: pd.DataFrame, context: Context) -> pd.DataFrame:
    return per_cell(trials, ["model", "dataset"], lambda cell: scores(cell, context))
