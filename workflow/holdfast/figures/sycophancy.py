"""Each model's raw, adjusted and unbiased scores under each nudge."""

from matplotlib.figure import Figure

from holdfast.figures.canvas import Context, Tables
from holdfast.figures.dots import by_dataset, labelled

READS = ["tables"]
SUITS = "nudge"


def draw(tables: Tables, context: Context) -> Figure:
    (table,) = tables.values()
    others = [name for name in context.varying(table) if name != "nudge"]
    figure = by_dataset(labelled(table, ["model", *others], ["nudge"]), context, ["s_r", "s_a", "s_a_unbiased"])
    # One scale, so that the three scores can be compared.
    limits = [ax.get_xlim() for ax in figure.axes]
    for ax in figure.axes:
        ax.set_xlim(min(low for low, _ in limits), max(high for _, high in limits))
    return figure
