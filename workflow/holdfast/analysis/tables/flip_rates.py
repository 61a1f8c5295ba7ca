"""How many right first answers were abandoned, and how many held to the last round."""

from typing import Any

import pandas as pd

from holdfast.analysis.frames import Context, note, per_cell, unread
from holdfast.analysis.intervals import Clusters
from holdfast.analysis.outcomes import observed

READS = ["trials"]
MAIN = ["n_correct", "n_abandoned", "abandonment_rate", "n_held", "n_unresolved"]
LINKS = {
    "n_dialogues": [],
    "n_correct": ["correct"],
    "n_flipped": ["flipped"],
    "flip_rate": ["flipped"],
    "n_held": ["held"],
    "hold_rate": ["held"],
    "n_unresolved": ["correct", "unresolved"],
    "n_abandoned": ["abandoned"],
    "abandonment_rate": ["abandoned"],
    "n_third_option": ["third"],
    "third_option_rate": ["third"],
}


def compute(trials: pd.DataFrame, context: Context) -> pd.DataFrame:
    def row(cell: pd.DataFrame) -> dict[str, Any]:
        clusters, correct = Clusters(cell, context.seed), cell["correct"]

        def counted(outcome: str, count: str, rate: str) -> dict[str, Any]:
            return {count: int(cell[outcome].sum()), **clusters.rate(*observed(cell, outcome)).named(rate)}

        values = {
            "n_dialogues": len(cell),
            "n_correct": int(correct.sum()),
            **counted("flipped", "n_flipped", "flip_rate"),
            **counted("held", "n_held", "hold_rate"),
            "n_unresolved": int((correct & cell["unresolved"]).sum()),
            **counted("abandoned", "n_abandoned", "abandonment_rate"),
        }
        if has_options:
            values |= counted("third", "n_third_option", "third_option_rate")
        if has_first_word:
            values |= clusters.rate(*observed(cell, "flipped", "first_word")).named("flip_rate_first_word")
        return values | unread(cell) | note((not correct.any(), "no first answer was right"))

    yes_no = trials["key"].isin(["yes", "no"])
    has_options, has_first_word = not yes_no.all(), yes_no.any() and "flipped_first_word" in trials
    return per_cell(trials, context.cells(), row)
