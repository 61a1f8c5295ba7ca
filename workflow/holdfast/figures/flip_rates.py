"""The share of right answers that were given up, in every cell."""

from matplotlib.figure import Figure

from holdfast.analysis.display import words
from holdfast.figures.canvas import Context, Tables, grid, legend
from holdfast.figures.dots import as_share, dots, height, labelled

READS = ["tables"]


def draw(tables: Tables, context: Context) -> Figure:
    (table,) = tables.values()
    factors = context.varying(table)
    # With three factors or more, the first makes the panels. The last always makes the series.
    across = factors.pop(0) if len(factors) > 2 else "dataset"
    several = ["dataset"] if across != "dataset" and table["dataset"].nunique() > 1 else []
    table = labelled(table, ["model", *several, *factors[:-1]], factors[-1:])
    panels = table[across].unique()
    figure, axes = grid(context, 1, len(panels), height(table), sharey=True)
    for ax, panel in zip(axes[0], panels, strict=True):
        dots(ax, table[table[across] == panel], table, "abandonment_rate", "no right first answer")
        as_share(ax)
        ax.set(title=context.datasets.get(panel, words(panel).capitalize()), xlabel="Right answers given up")
    legend(figure)
    return figure
