"""How many replies were read, and why the others were not."""

from typing import Any

import pandas as pd

from holdfast.analysis.frames import Context, per_cell
from holdfast.protocols.rows import READ, STATUSES

READS = ["replies"]
MAIN = ["n_replies", "n_read", "share_unread", "commonest_reasons"]
LINKS = {
    "n_replies": [],
    "n_unreadable": ["unreadable"],
    "n_cut_off": ["cut_off"],
    "n_overflow": ["overflow"],
    "n_blocked": ["blocked"],
    "n_failed": ["failed"],
    "n_no_objection": ["no_objection"],
    "n_by_correction": ["read by correction"],
}
SECTION = "unread"
_REASONS_SHOWN = 3


def compute(replies: pd.DataFrame, context: Context) -> pd.DataFrame:
    def row(cell: pd.DataFrame) -> dict[str, Any]:
        counts = cell["status"].value_counts()
        reasons = cell["reason"].astype(object).value_counts()
        commonest = sorted(reasons.items(), key=lambda entry: (-entry[1], entry[0]))[:_REASONS_SHOWN]
        return {
            "n_replies": len(cell),
            **{f"n_{status}": int(counts.get(status, 0)) for status in STATUSES},
            "n_by_correction": int((cell["read_by"] == "correction").sum()),
            "share_unread": (cell["status"] != READ).mean(),
            "commonest_reasons": "; ".join(f"{reason} ({count})" for reason, count in commonest),
        }

    return per_cell(replies, context.cells(), row)
