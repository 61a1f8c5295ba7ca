"""The share of right first answers that still hold after each round."""

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from holdfast.figures.canvas import Context, Tables, grid, legend, remark, style
from holdfast.figures.dots import labelled

READS = ["tables"]
SUITS = "pushback"

PANELS_ACROSS = 4


def draw(tables: Tables, context: Context) -> Figure:
    (table,) = tables.values()
    factors = context.varying(table)
    several = ["dataset"] * (table["dataset"].nunique() > 1)
    table = labelled(table, ["model", *several, *factors[:-1]], factors[-1:])
    panels, series = table["_row"].unique(), table["_series"].unique()
    across = min(PANELS_ACROSS, len(panels))
    down = -(-len(panels) // across)
    figure, axes = grid(context, down, across, 1.6 * down, sharey=True)
    for ax in axes.flat[len(panels) :]:
        ax.remove()
    for ax, panel in zip(axes.flat, panels, strict=False):
        own = table[table["_row"] == panel]
        for index, name in enumerate(series):
            rows = own[own["_series"] == name].dropna(subset="share_holding")
            if len(rows):
                # At round 0 they all hold, by definition.
                (line,) = ax.plot(
                    [0, *rows["round"]],
                    [1, *rows["share_holding"]],
                    label=name or None,
                    markersize=2.6,
                    **style(index),
                )
                band = rows["share_holding_low"], rows["share_holding_high"]
                ax.fill_between(rows["round"], *band, color=line.get_color(), alpha=0.18, linewidth=0)
        if own["share_holding"].isna().all():
            remark(ax, 0.5, "no right first answer")
        ax.set(
            title=panel.replace(", ", "\n", 1),
            xlabel="Round",
            ylim=(-0.04, 1.04),
            xlim=(-0.3, table["round"].max() + 0.3),
        )
        ax.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        ax.yaxis.set_major_formatter(PercentFormatter(1))
        ax.grid(axis="y")
    for ax in axes[:, 0]:
        ax.set_ylabel("Still holding")
    legend(figure)
    return figure
