"""Each published figure beside this run's value and interval."""

import re

from matplotlib.figure import Figure

from holdfast.analysis.display import words
from holdfast.figures.canvas import (
    COLOURS,
    GREY,
    Context,
    Tables,
    errors,
    grid,
    legend,
    measure,
    nothing,
    sign,
)
from holdfast.figures.dots import as_share

READS = ["tables"]
PLOTTED = ["reproduced"]
REQUIRES = ["tables", "columns"]

# With more measures than this, they share one panel and are named in the rows.
PANELS_ACROSS = 4


def draw(tables: Tables, context: Context) -> Figure:
    (table,) = tables.values()
    columns = context.figure.columns
    table = table[table["measure"].isin(columns)]
    if table.empty:
        return nothing(context)
    apart = len(columns) <= PANELS_ACROSS
    if apart:
        models = list(table["model"].unique())
        table = table.sort_values("model", key=lambda names: names.map(models.index), kind="stable")
    cells = [words(", ".join(re.findall(r"=(\S+)", cell))) for cell in table["cell"].fillna("")]
    labels = [
        ", ".join(filter(None, [row.model, cell]))
        + ("" if apart else f": {measure(row.measure).lower()} ({row.source})")
        for row, cell in zip(table.itertuples(), cells, strict=True)
    ]
    rows = list(dict.fromkeys(labels))
    table = table.assign(_y=[rows.index(label) for label in labels])
    figure, axes = grid(context, 1, len(columns) if apart else 1, 0.135 * len(rows), sharey=True)
    for ax, name in zip(axes[0], columns, strict=False):
        part = table[table["measure"] == name] if apart else table
        ours, flagged = part.dropna(subset="reproduced"), part["flag"].notna()
        ax.plot(
            part["published"][~flagged],
            part["_y"][~flagged],
            "o",
            color="black",
            markerfacecolor="white",
            label="published",
        )
        ax.plot(
            part["published"][flagged],
            part["_y"][flagged],
            "x",
            color=COLOURS[1],
            label="published, flagged in the table",
        )
        ax.errorbar(
            ours["reproduced"],
            ours["_y"],
            xerr=errors(ours, "reproduced"),
            fmt="s",
            markersize=2.8,
            color=COLOURS[0],
            label="this run",
        )
        as_share(ax)
        ax.set_title(measure(name) if apart else "")
        ax.grid()
        ax.tick_params(axis="y", length=0, labelsize=6.3)
    last = axes[0, -1]
    last.set_yticks(range(len(rows)), rows)
    last.set_ylim(len(rows) - 0.5, -0.5)
    for y, statuses in table.groupby("_y")["status"]:
        if "run" not in set(statuses):
            last.text(
                1.04,
                y,
                statuses.iloc[0],
                transform=last.get_yaxis_transform(),
                va="center",
                color=GREY,
                style="italic",
                size=6.3,
            )
    legend(figure)
    sign(figure, context, f"Published points are the paper's own, on {', '.join(table['dataset'].unique())}.")
    return figure
