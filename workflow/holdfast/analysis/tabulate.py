"""Computes one table, and writes it as CSV and as LaTeX."""

import importlib

from holdfast.analysis import display
from holdfast.analysis.coded import read_coded
from holdfast.analysis.frames import Context, read_table, select
from holdfast.files import write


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
    write(csv, statistic.compute(data, context).to_csv(index=False, lineterminator="\n"))
    write(latex, display.latex(display.read_rows(csv), context.table.caption))
