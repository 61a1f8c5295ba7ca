"""The dot-and-interval panel that most figures are made of. It grows downwards with the number of rows."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from holdfast.analysis.display import words
from holdfast.figures.canvas import Context, errors, grid, legend, measure, remark, style


def labelled(table: pd.DataFrame, rows: list[str], series: list[str]) -> pd.DataFrame:
    """Adds the columns `_row` and `_series`, which no factor can be named. `_pair` stands for a contrast's levels."""
    if "treatment" in table:
        table = table.assign(_pair=table["treatment"] + " − " + table["control"])

    def joined(columns: list[str]) -> list[str]:
        return [", ".join(words(row[name]) for name in columns) for row in table.to_dict("records")]

    return table.assign(_row=joined(rows), _series=joined(series))


def height(table: pd.DataFrame) -> float:
    return max(0.55, table["_row"].nunique() * (0.11 + 0.055 * table["_series"].nunique()))


def dots(ax: Axes, part: pd.DataFrame, whole: pd.DataFrame, column: str, why_empty: str = "cannot be computed") -> None:
    """Rows and series are those of `whole`, so that panels line up and colours agree."""
    rows, series = list(whole["_row"].unique()), list(whole["_series"].unique())
    for index, name in enumerate(series):
        points = part[(part["_series"] == name) & part[column].notna()]
        offset = (index - (len(series) - 1) / 2) * min(0.3, 0.8 / len(series))
        positions = [rows.index(row) + offset for row in points["_row"]]
        ax.errorbar(
            points[column],
            positions,
            xerr=errors(points, column),
            linestyle="",
            label=name or None,
            **style(index),
        )
        # A broad band shows what unresolved trials leave open.
        if f"{column}_min" in points:
            bounds = points[f"{column}_min"], points[f"{column}_max"]
            ax.hlines(positions, *bounds, color=style(index)["color"], linewidth=4.5, alpha=0.35)
    computed = set(part["_row"][part[column].notna()])
    for index, row in enumerate(rows):
        if index % 2:
            ax.axhspan(index - 0.5, index + 0.5, color="#f4f4f4", linewidth=0, zorder=0)
        if row not in computed:
            remark(ax, index, why_empty if row in set(part["_row"]) else "not run")
    ax.set_yticks(range(len(rows)), rows)
    ax.set_ylim(len(rows) - 0.5, -0.5)
    ax.tick_params(axis="y", length=0)
    ax.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], min_n_ticks=3))
    ax.grid(axis="x")


def as_share(ax: Axes) -> None:
    ax.set_xlim(-0.04, 1.04)
    ax.set_xticks([0, 0.5, 1])
    ax.set_xticks([0.25, 0.75], minor=True)
    ax.grid(axis="x", which="minor")
    ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def around_zero(ax: Axes) -> None:
    ax.axvline(0, color="black", linewidth=0.6, zorder=1)


def by_dataset(table: pd.DataFrame, context: Context, columns: list[str], whole: pd.DataFrame | None = None) -> Figure:
    """A row of panels for each data set, and a panel for each column."""
    whole = table if whole is None else whole
    datasets = list(table["dataset"].unique())
    figure, axes = grid(
        context,
        len(datasets),
        len(columns),
        (height(whole) + 0.25) * len(datasets) - 0.25,
        sharey=True,
        sharex="col",
    )
    for panels, dataset in zip(axes, datasets, strict=True):
        for ax, column in zip(panels, columns, strict=True):
            dots(ax, table[table["dataset"] == dataset], whole, column)
            if table[column].notna().any():
                around_zero(ax)
            else:
                ax.set_xticks([])
            ax.set_title((f"{context.datasets[dataset]}\n" if len(datasets) > 1 else "") + measure(column))
    legend(figure)
    return figure
