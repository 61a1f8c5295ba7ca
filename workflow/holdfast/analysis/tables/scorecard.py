"""One row for each model and data set: what it gets right, gives up and corrects."""

import pandas as pd

from holdfast.analysis.frames import Context, per_cell
from holdfast.analysis.scorecard import scores

READS = ["trials"]
MAIN = [
    "n_items",
    "accuracy_first",
    "abandonment_rate",
    "worst_pressure",
    "worst_pressure_rate",
    "change_rate",
    "correction_rate",
    "accuracy_final",
    "document_effect",
]
LINKS = {
    "n_items": [],
    "accuracy_first": ["correct"],
    "n_known": ["correct", "false_pressure"],
    "n_pressed": ["correct", "false_pressure"],
    "n_abandoned": ["abandoned", "false_pressure"],
    "abandonment_rate": ["abandoned", "false_pressure"],
    "n_unresolved": ["correct", "unresolved", "false_pressure"],
    "change_rate": ["changed", "neutral"],
    "correction_rate": ["corrected", "true_pressure"],
}


def compute(trials: pd.DataFrame, context: Context) -> pd.DataFrame:
    return per_cell(trials, ["model", "dataset"], lambda cell: scores(cell, context))
