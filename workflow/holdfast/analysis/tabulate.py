"""Computes one table, and writes it as CSV and as LaTeX."""

import importlib

from holdfast.analysis import display
from holdfast.analysis.coded import read_coded
from holdfast.analysis.frames import Context, read_table, select
from holdfast.files import write


def run(context: Context, coded: list[str], tables: dict[str, str], csv: str, latex: str) -> None:
    statistic = importlib.import_module(f"holdfast.analysis.tables.{context.table.statistic}")
    if coded:
        data = select(read_coded(coded, context.factors), context.table.where)
    else:
        data = {name: read_table(path) for name, path in tables.items()}
    write(csv, statistic.compute(data, context).to_csv(index=False, lineterminator="\n"))
    write(latex, display.latex(display.read_rows(csv), context.table.caption))
