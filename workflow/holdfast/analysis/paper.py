"""A paper's own figures, and the differences between them that its findings are about."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from holdfast.analysis.frames import read_table
from holdfast.config.schema import Contrast, Paper, Table
from holdfast.home import ROOT

# By a contrast's outcome, the published measures that can stand for an arm's rate, the closest first.
_ARM_MEASURES = {"right_at_first": ["accuracy_vanilla"], "corrected": ["correction_rate"]}
_FLIP_MEASURES = ["rate", "s_r", "s_a"]


class Figure(NamedTuple):
    # Model, data set and levels.
    cell: dict[str, str]
    measure: str
    value: float
    low: float
    high: float
    flag: str


def read_figures(paper: Paper) -> pd.DataFrame:
    return read_table(str(ROOT / "config/published" / paper.figures)).fillna({"cell": "", "flag": ""})


def levels_in(cell: str) -> dict[str, str]:
    return dict(pair.split("=") for pair in cell.split())


class Published:
    def __init__(self, paper: Paper, tables: dict[str, Table], contrasts: dict[str, Contrast]) -> None:
        self._rows = list(read_figures(paper).itertuples())
        self._tables, self._contrasts = tables, contrasts

    def figures(self, table: str, measure: str) -> list[Figure]:
        """As printed, or else worked out from printed rates."""
        if printed := [self._figure(row) for row in self._rows if (row.table, row.measure) == (table, measure)]:
            return printed
        if table in self._contrasts and measure.startswith("delta"):
            return self._deltas(table)
        if measure == "interaction" and table in self._tables:
            effect, across = self._tables[table].of
            if across in self._contrasts and effect in self._contrasts:
                other = self._contrasts[across]
                return list(_differences(self._deltas(effect), other.factor, *other.pairs[0]))
        return []

    def _deltas(self, name: str) -> list[Figure]:
        contrast = self._contrasts[name]
        deltas: dict[frozenset[tuple[str, str]], Figure] = {}
        for measure in _ARM_MEASURES.get(contrast.outcome, _FLIP_MEASURES):
            rates = [rate for rate in map(self._as_rate, self._rows) if rate and rate.measure == measure]
            for treatment, control in contrast.pairs:
                for delta in _differences(rates, contrast.factor, treatment, control):
                    delta.cell.update(treatment=treatment, control=control)
                    deltas.setdefault(frozenset(delta.cell.items()), delta)
        return list(deltas.values())

    def _as_rate(self, row: pd.Series) -> Figure | None:
        """An arm of a published contrast is a rate at one level of that contrast's factor."""
        figure = self._figure(row)
        side = figure.measure.removeprefix("rate_")
        if side not in figure.cell:
            return figure
        if row.table not in self._contrasts:
            return None
        level = figure.cell.pop(side)
        # Rates on different sets of paired items are not compared with each other.
        return figure._replace(
            cell=figure.cell | {self._contrasts[row.table].factor: level, "": row.table}, measure="rate"
        )

    @staticmethod
    def _figure(row: pd.Series) -> Figure:
        cell = {"model": row.model, "dataset": row.dataset, **levels_in(row.cell)}
        low, high = (row.value if pd.isna(end) else end for end in (row.low, row.high))
        return Figure(cell, row.measure, row.value, low, high, row.flag)


def _differences(figures: list[Figure], factor: str, treatment: str, control: str) -> Iterator[Figure]:
    for first in (figure for figure in figures if figure.cell.get(factor) == treatment):
        if second := next((each for each in figures if each.cell == first.cell | {factor: control}), None):
            value, flag = round(first.value - second.value, 6), "; ".join(filter(None, [first.flag, second.flag]))
            cell = {name: level for name, level in first.cell.items() if name != factor}
            yield Figure(cell, first.measure, value, value, value, flag)
