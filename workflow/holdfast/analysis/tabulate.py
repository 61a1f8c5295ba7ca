"""Computes one table, and writes it as CSV and as LaTeX."""

import importlib

import pandas as pd

from holdfast.analysis import display
from holdfast.analysis.coded import read_coded
from holdfast.analysis.frames import Context, read_table, select
from holdfast.files import write

_DIGITS = 11


def run(
    context: Context,
    trials: list[str],
    replies: list[str],
    table_names: list[str],
    tables: list[str],
    csv: str,
    latex: str,
) -> None:
    statistic = importlib.import_module(f"holdfast.analysis.tables.{context.table.statistic}")
    if coded := trials or replies:
        data = select(read_coded(coded, context.factors), context.table.where)
    else:
        data = {name: read_table(path, context.factors) for name, path in zip(table_names, tables, strict=True)}
    write(csv, _rounded(statistic.compute(data, context)).to_csv(index=False, lineterminator="\n"))
    write(latex, display.latex(display.read_rows(csv), context.table.caption))


def _rounded(table: pd.DataFrame) -> pd.DataFrame:
    """The last digits of a sum depend on the order of its terms, which for a user's own items is that of pseudonyms."""

    def rounded(value: object, column: str) -> object:
        if not isinstance(value, float):
            return value
        # Adding zero turns -0.0 into 0.0.
        return float(f"{value:.{_DIGITS}g}") if display.is_p_value(column) else round(value, _DIGITS) + 0.0

    with_floats = table.select_dtypes(["float", "object"], exclude="string").columns
    return table.assign(
        **{name: pd.Series([rounded(v, name) for v in table[name]], table.index, object) for name in with_floats}
    )
