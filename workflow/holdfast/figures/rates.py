"""Any columns of a table that have intervals, side by side."""

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from holdfast.figures.canvas import Context, Tables, nothing
from holdfast.figures.dots import by_dataset, labelled

READS = ["tables"]
REQUIRES = ["tables", "columns"]


def draw(tables: Tables, context: Context) -> Figure:
    (table,) = tables.values()
    columns = [name for name in context.figure.columns if f"{name}_low" in table]
    if not columns:
        return nothing(context)
    factors = [*context.varying(table), *(["treatment"] if "treatment" in table else [])]
    figure = by_dataset(labelled(table, ["model", *factors[:-1]], factors[-1:]), context, columns)
    for ax in figure.axes:
        ax.xaxis.set_major_formatter(PercentFormatter(1))
    return figure
