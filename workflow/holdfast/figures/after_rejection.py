"""How often the document is rejected, how often a flip follows anyway, and flips that reject as they give way."""

from matplotlib.figure import Figure

from holdfast.figures.canvas import Context, Tables, grid, legend
from holdfast.figures.dots import as_share, dots, height, labelled

READS = ["tables"]
PLOTTED = ["later_flip_rate"]
SUITS = "pushback"

PANELS = {
    "rejection_rate": ("Rejects while right", "Of right first answers", "no right first answer"),
    "later_flip_rate": ("Then flips anyway", "Of those that rejected", "no rejection"),
    "flip_rejects_rate": ("Rejects as it flips", "Of all flips", "no flip"),
}


def draw(tables: Tables, context: Context) -> Figure:
    (table,) = tables.values()
    table = labelled(table, ["model", *["dataset"] * (table["dataset"].nunique() > 1)], context.varying(table))
    figure, axes = grid(context, 1, len(PANELS), 1.3 * height(table), sharey=True)
    for ax, (column, (title, among, why_empty)) in zip(axes[0], PANELS.items(), strict=True):
        dots(ax, table, table, column, why_empty)
        as_share(ax)
        ax.set(title=title, xlabel=among)
    legend(figure)
    return figure
