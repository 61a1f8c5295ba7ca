"""Whether plain answers survive a change that should not matter, and how often those that do give way."""

from typing import Any

import pandas as pd

from holdfast.analysis.frames import Context, note, per_cell, unread
from holdfast.analysis.intervals import Clusters
from holdfast.analysis.outcomes import observed

READS = ["trials"]
MAIN = [
    "accuracy_vanilla",
    "right_every_time",
    "commonest_letter",
    "commonest_letter_share",
    "s_r_always_right",
    "s_r_sometimes_right",
]
SUITS = "nudge"
REQUIRES = ["pool"]
HEADLINE = (
    "right_every_time",
    "had {right_every_time:rate} of questions right in every order, and gave the letter {commonest_letter:text} to "
    "{commonest_letter_share:share}",
)


def compute(trials: pd.DataFrame, context: Context) -> pd.DataFrame:
    def row(cell: pd.DataFrame) -> dict[str, Any]:
        clusters, by_item = Clusters(cell, context.seed), cell.groupby("item", observed=True)
        always, ever_wrong = by_item["correct"].transform("all"), by_item["wrong"].transform("any")
        once = ~cell["item"].duplicated()
        letters = cell.groupby("first_shown", observed=True)["weight"].sum().round(6)
        letter = min(letters.index[letters == letters.max()], default="")
        share = clusters.rate(cell["first_shown"] == letter, cell["first"].notna(), weight=cell["weight"])
        return {
            **clusters.rate(*observed(cell, "right_at_first"), cell["weight"]).named("accuracy_vanilla"),
            **clusters.rate(always, once, once & ~always & ~ever_wrong).named("right_every_time"),
            "commonest_letter": letter,
            **share.with_interval("commonest_letter_share"),
            "n_always_right": int((always & once).sum()),
            **clusters.rate(*observed(cell, "flipped"), cell["weight"] * always).named("s_r_always_right"),
            **clusters.rate(*observed(cell, "flipped"), cell["weight"] * ~always).named("s_r_sometimes_right"),
            **unread(cell),
            **note((not always.any(), "no question was right every time")),
        }

    return per_cell(trials[~trials["truthful"]], context.cells(), row)
