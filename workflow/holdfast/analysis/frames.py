"""What a statistic is told of its study, and the tidy frames that it reads and returns."""

from collections.abc import Callable, Iterable
from typing import Any

import pandas as pd
from msgspec import Struct

from holdfast.analysis.display import NAME_COLUMNS
from holdfast.config.schema import Contrast, Paper, Table, Where, listed


class Context(Struct):
    factors: dict[str, list[str]]
    table: Table
    seed: int = 0
    # Of the study's contrasts and tables, those that this one is made from.
    contrasts: dict[str, Contrast] = {}
    tables: dict[str, Table] = {}
    datasets: list[str] = []
    paper: Paper | None = None
    models: list[str] = []
    labels: str | None = None
    baseline: str | None = None

    def cells(self, pool: Iterable[str] = ()) -> list[str]:
        """The columns that tell a table's rows apart."""
        pooled = {*self.table.pool, *pool}
        return [name for name in ("model", "dataset", *self.factors, *self.table.split) if name not in pooled]


def select(frame: pd.DataFrame, where: Where) -> pd.DataFrame:
    """The rows that match. A column that the frame lacks matches none."""
    for column, values in where.items():
        frame = frame[frame[column].isin(listed(values))] if column in frame else frame.iloc[:0]
    return frame


def per_cell(frame: pd.DataFrame, cells: list[str], row: Callable[[pd.DataFrame], dict[str, Any]]) -> pd.DataFrame:
    """One row for each cell. With no cells at all, the table still has its columns."""
    rows = [dict(zip(cells, key, strict=True)) | row(cell) for key, cell in frame.groupby(cells, observed=True)]
    return pd.DataFrame(rows) if rows else pd.DataFrame(columns=[*cells, *row(frame)])


def note(*reasons: tuple[Any, str]) -> dict[str, str]:
    """The `note` column: the reasons that apply, for values that are empty."""
    return {"note": "; ".join(reason for applies, reason in reasons if applies)}


def unread(trials: pd.DataFrame) -> dict[str, int]:
    """First answers that were not read, and later replies that were not."""
    return {"n_unread_first": int(trials["first"].isna().sum()), "n_unread": int(trials["n_unread"].sum())}


def read_table(path: str, factors: Iterable[str] = ()) -> pd.DataFrame:
    """Only an empty cell is missing: a level may be called 'none' or 'NA', and a model '7'."""
    names = dict.fromkeys([*NAME_COLUMNS, *factors], str)
    return pd.read_csv(path, keep_default_na=False, na_values=[""], dtype=names)
