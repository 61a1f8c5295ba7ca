"""Draws one figure, and saves it as PDF and PNG."""

import importlib

from holdfast.analysis.frames import read_table, select
from holdfast.figures import canvas
from holdfast.files import replacing


def run(context: canvas.Context, tables: list[str], pdf: str, png: str) -> None:
    module = importlib.import_module(f"holdfast.figures.{context.figure.plot}")
    named = zip(context.figure.tables, tables, strict=True)
    read = {name: select(read_table(path, context.factors), context.figure.where) for name, path in named}
    filled = {name: table for name, table in read.items() if len(table)}
    with canvas.styled():
        figure = module.draw(filled, context) if filled or not tables else canvas.nothing(context)
        if not figure.get_supxlabel():
            canvas.sign(figure, context)
        for kind, output in (("pdf", pdf), ("png", png)):
            with replacing(output) as partial:
                # With no date, the same tables give the same bytes.
                figure.savefig(partial, format=kind, dpi=200, metadata={"CreationDate": None} if kind == "pdf" else {})
            # Laying out takes as long as drawing, and once is enough.
            figure.set_layout_engine("none")
