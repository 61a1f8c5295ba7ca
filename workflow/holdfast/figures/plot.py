"""Draws one figure, and saves it as PDF and PNG."""

import importlib

import pandas as pd

from holdfast.analysis.display import NO_POINTS
from holdfast.analysis.frames import read_table, select
from holdfast.figures import canvas
from holdfast.files import replacing


def run(context: canvas.Context, tables: list[str], pdf: str, png: str) -> None:
    module = importlib.import_module(f"holdfast.figures.{context.figure.plot}")
    named = zip(context.figure.tables, tables, strict=True)
    read = {name: select(read_table(path, context.factors), context.figure.where) for name, path in named}
    filled = {name: table for name, table in read.items() if len(table)}
    plotted = getattr(module, "PLOTTED", None) or context.figure.columns
    has_points = not tables or any(_has_points(table, plotted) for table in filled.values())
    marks = {} if has_points else {"Comment": NO_POINTS}
    with canvas.styled():
        figure = module.draw(filled, context) if filled or not tables else canvas.nothing(context)
        if not figure.get_supxlabel():
            canvas.sign(figure, context)
        for kind, output in (("pdf", pdf), ("png", png)):
            with replacing(output) as partial:
                # With no date, the same tables give the same bytes.
                figure.savefig(
                    partial, format=kind, dpi=200, metadata={"CreationDate": None} if kind == "pdf" else marks
                )
            # Laying out takes as long as drawing, and once is enough.
            figure.set_layout_engine("none")


def _has_points(table: pd.DataFrame, columns: list[str]) -> bool:
    """With no columns named, any value that has an interval counts."""
    lows = [f"{name}_low" for name in columns] or [name for name in table if name.endswith("_low")]
    return bool(table.filter(lows).notna().any(axis=None))
