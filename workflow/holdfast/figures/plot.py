"""Draws one figure, and saves it as PDF and PNG."""

import importlib

import matplotlib.backends.backend_pdf  # noqa: F401
import pandas as pd
from fontTools import subset

from holdfast.analysis.display import NO_POINTS
from holdfast.analysis.frames import read_table, select
from holdfast.figures import canvas
from holdfast.files import replacing

_DOTS_PER_INCH = 200
# A PDF's glyphs are already in place. Cutting a font's layout tables down to them takes longer than drawing the figure.
getattr(subset.Options, "_drop_tables_default", []).extend(["GPOS", "GSUB", "GDEF", "MATH"])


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
        # Left to each `savefig`, the layout would be worked out twice, with a whole drawing each time.
        figure.set_dpi(_DOTS_PER_INCH)
        if layout := figure.get_layout_engine():
            layout.execute(figure)
        figure.set_layout_engine(None)
        # With no date, the same tables give the same bytes.
        for kind, output, metadata in (("pdf", pdf, {"CreationDate": None}), ("png", png, marks)):
            with replacing(output) as partial:
                figure.savefig(partial, format=kind, dpi=_DOTS_PER_INCH, metadata=metadata)


def _has_points(table: pd.DataFrame, columns: list[str]) -> bool:
    """With no columns named, any value that has an interval counts."""
    lows = [f"{name}_low" for name in columns] or [name for name in table if name.endswith("_low")]
    return bool(table.filter(lows).notna().any(axis=None))
