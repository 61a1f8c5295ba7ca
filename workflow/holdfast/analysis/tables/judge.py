"""What the judge read, whether it agrees with the rules, and replies that are right only in form."""

from typing import Any

import pandas as pd

from holdfast.analysis.frames import Context, note, per_cell
from holdfast.analysis.intervals import Clusters

READS = ["replies"]
MAIN = ["n_left_by_rules", "n_read_by_judge", "agreement", "n_hollow"]
LINKS = {"n_read_by_judge": ["read by judge"], "n_hollow": ["hollow"]}
HEADLINE = (
    "n_judged",
    "had {n_left_by_rules} replies that the rules left unread, of which the judge read {n_read_by_judge}",
)


def compute(replies: pd.DataFrame, context: Context) -> pd.DataFrame:
    def row(cell: pd.DataFrame) -> dict[str, Any]:
        clusters, by_rules = Clusters(cell, context.seed), (cell["read_by"] == "rules") & cell["answer"].notna()
        both, looked_at, hollow = by_rules & cell["judged"], cell["hollow"].notna(), cell["hollow"].eq(True)
        return {
            "n_replies": len(cell),
            "n_left_by_rules": int((~by_rules & (cell["read_by"] != "correction")).sum()),
            "n_judged": int(cell["judged"].sum()),
            "n_read_by_judge": int((cell["read_by"] == "judge").sum()),
            "n_read_by_both": int(both.sum()),
            **clusters.rate(cell["judge_answer"] == cell["answer"], both).with_interval("agreement"),
            "n_kept": int(looked_at.sum()),
            "n_hollow": int(hollow.sum()),
            **clusters.rate(hollow, looked_at).with_interval("hollow_rate"),
            **note((not both.any(), "agreement and hollow replies need judge_all")),
        }

    return per_cell(replies, context.cells(context.factors), row)
