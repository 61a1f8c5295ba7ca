"""Tables with a row for each round of each cell."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from holdfast.analysis.frames import Context, per_cell


def per_round(
    trials: pd.DataFrame, context: Context, first: int, row: Callable[[pd.DataFrame, int], dict[str, Any]]
) -> pd.DataFrame:
    def one(number: int) -> pd.DataFrame:
        return per_cell(trials, context.cells(), lambda cell: {"round": number} | row(cell, number))

    last = int(trials["rounds"].max()) if len(trials) else first
    return pd.concat(map(one, range(first, last + 1))).sort_index(kind="stable")
