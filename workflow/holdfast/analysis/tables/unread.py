"""How many replies were read, and why the others were not."""

from typing import Any

import pandas as pd

from holdfast.analysis.frames import Context, per_cell

READS = ["replies"]
SECTION = "unread"


def compute(replies: pd.DataFrame, context: Context) -> pd.DataFrame:
    def row(cell: pd.DataFrame) -> dict[str, Any]:
        counts = cell["status"].value_counts()
        kinds = {f"n_{status}": int(counts.get(status, 0)) for status in ("read", "unreadable", "cut_off", "overflow")}
        return {"n_replies": len(cell), **kinds, "share_unread": (cell["status"] != "read").mean()}

    return per_cell(replies, context.cells(), row)
