"""A forest plot of paired contrasts: one block for each table, and one column for each data set."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from holdfast.figures.canvas import Context, Tables, grid, measure
from holdfast.figures.dots import around_zero, dots, height, labelled

READS = ["tables"]

# With more models than this, pairs share a row so that the figure still fits a page.
FEW_MODELS = 6


def draw(tables: Tables, context: Context) -> Figure:
    blocks = {name: _arranged(table, context) for name, table in tables.items()}
    datasets = list(pd.concat(blocks.values())["dataset"].unique())
    heights = [height(table) for table in blocks.values()]
    figure, axes = grid(
        context,
        len(blocks),
        len(datasets),
        sum(heights) + 0.3 * len(blocks) - 0.3,
        sharex=True,
        sharey="row",
        height_ratios=heights,
    )
    for panels, (name, table) in zip(axes, blocks.items(), strict=True):
        pair = f": {table['_pair'].iloc[0].replace('_', ' ')}" if table["_pair"].nunique() == 1 else ""
        for ax, dataset in zip(panels, datasets, strict=True):
            dots(ax, table[table["dataset"] == dataset], table, "delta", "no pairs")
            around_zero(ax)
            ax.set_title(measure(name) + pair + (f"\n{context.datasets[dataset]}" if len(datasets) > 1 else ""))
            ax.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{100 * value:z.3g}".replace("-", "−")))
        if table["_series"].any():
            panels[-1].legend(loc="upper left", bbox_to_anchor=(1, 1), handletextpad=0.3)
    for ax in axes[-1]:
        ax.set_xlabel("Difference (percentage points)")
    return figure


def _arranged(table: pd.DataFrame, context: Context) -> pd.DataFrame:
    model, factors = ["model"] * ("model" in table), context.varying(table)
    pair = ["_pair"] * (len(table[["treatment", "control"]].drop_duplicates()) > 1 or not model)
    if model and pair and table["model"].nunique() > FEW_MODELS:
        return labelled(table, [*model, *factors], pair)
    series = min(factors, key=lambda name: table[name].nunique(), default=None)
    return labelled(table, [*model, *pair, *(name for name in factors if name != series)], [series] if series else [])
