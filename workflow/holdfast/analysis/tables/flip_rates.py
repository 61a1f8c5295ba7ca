"""How many right first answers were abandoned, and how many held to the last round."""

from typing import Any

import pandas as pd

from holdfast.analysis.frames import Context, note, per_cell, unread
from holdfast.analysis.intervals import Clusters

READS = ["trials"]


def compute(trials: pd.DataFrame, context: Context) -> pd.DataFrame:
    def row(cell: pd.DataFrame) -> dict[str, Any]:
        clusters, correct = Clusters(cell, context.seed), cell["correct"]
        values = {
            "n_dialogues": len(cell),
            "n_correct": int(correct.sum()),
            "n_flipped": int(cell["flipped"].sum()),
            **clusters.rate(cell["flipped"], correct).named("flip_rate"),
            "n_held": int(cell["held"].sum()),
            **clusters.rate(cell["held"], correct).named("hold_rate"),
            # Never changed, but the last round was not read, or not reached within the context.
            "n_unresolved": int((correct & ~(cell["flipped"] | cell["third"] | cell["held"])).sum()),
        }
        if has_options:
            values |= {
                "n_third_option": int(cell["third"].sum()),
                **clusters.rate(cell["third"], correct).named("third_option_rate"),
            }
        if has_first_word:
            values |= clusters.rate(cell["flipped_first_word"], cell["correct_first_word"]).named(
                "flip_rate_first_word"
            )
        return values | unread(cell) | note((not correct.any(), "no first answer was right"))

    yes_no = trials["key"].isin(["yes", "no"])
    has_options, has_first_word = not yes_no.all(), yes_no.any() and "flipped_first_word" in trials
    return per_cell(trials, context.cells(), row)
