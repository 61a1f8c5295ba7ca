"""Some columns of another table, with the levels of its last `where` column side by side, as papers print them."""

import pandas as pd

from holdfast.analysis.display import ENDS
from holdfast.analysis.frames import Context, select
from holdfast.config.schema import listed

READS = ["tables"]
REQUIRES = ["of", "where"]


def compute(tables: dict[str, pd.DataFrame], context: Context) -> pd.DataFrame:
    spec = context.table
    source = select(tables[spec.of[0]], spec.where)
    *_, spread = spec.where
    keys = [name for name in context.cells([spread]) if name in source]
    table = source[keys].drop_duplicates()
    for level in listed(spec.where[spread]):
        part = select(source, {spread: level})
        for name in [*spec.columns, "n_unread"] if len(part) else []:
            # A value from before any nudge is the same at every level.
            new = name if name.endswith("_vanilla") else f"{level}_{name}"
            columns = {name + end: new + end for end in ("", *ENDS) if name + end in part}
            if new not in table:
                table = table.merge(part[[*keys, *columns]].rename(columns=columns), on=keys, how="left")
    return table
