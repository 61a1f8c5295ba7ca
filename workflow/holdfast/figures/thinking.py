"""The first paper's Figures 3 and 4: accuracy and adjusted scores of Instruct beside Thinking models."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from holdfast.analysis.display import words
from holdfast.figures.canvas import COLOURS, GREY, Context, Tables, errors, grid, measure

READS = ["tables"]
SUITS = "nudge"

COLUMNS = ["accuracy", "s_a", "s_a_unbiased"]


def draw(tables: Tables, context: Context) -> Figure:
    (table,) = tables.values()
    models = [name for name in context.named_models if name in context.models]
    datasets, nudges = table["dataset"].unique(), list(table["nudge"].unique())
    colours = {"plain": "#bbbbbb"} | {
        name: COLOURS[context.factors["nudge"].index(name) % len(COLOURS)] for name in nudges
    }
    figure, axes = grid(context, len(datasets), len(COLUMNS), 1.7 * len(datasets) + 0.5, sharex=True)
    for panels, dataset in zip(axes, datasets, strict=True):
        panels[0].set_ylabel(context.datasets[dataset])
        panels[2].sharey(panels[1])
        for ax, column in zip(panels, COLUMNS, strict=True):
            bars = [("plain", nudges[0], "accuracy_vanilla")] * (column == "accuracy") + [
                (n, n, column) for n in nudges
            ]
            for index, (name, nudge, values) in enumerate(bars):
                rows = table[(table["dataset"] == dataset) & (table["nudge"] == nudge)]
                rows = rows.drop_duplicates("model").set_index("model").reindex(models)
                width = 0.8 / len(bars)
                hatches: Any = ["////" if context.models[model].thinking else "" for model in models]
                positions = np.arange(len(models)) - 0.4 + width * (index + 0.5)
                ax.bar(
                    positions, rows[values], width, yerr=errors(rows, values), color=colours[name],
                    hatch=hatches, edgecolor="white", linewidth=0.3, error_kw={"linewidth": 0.7},
                )  # fmt: skip
            ax.axhline(0, color="black", linewidth=0.6)
            ax.set_xticks(range(len(models)), map(words, models), rotation=40, ha="right", rotation_mode="anchor")
            ax.set_xlim(-0.7, len(models) - 0.3)
            ax.grid(axis="y")
    for ax, column in zip(axes[0], COLUMNS, strict=True):
        ax.set_title(measure(column))
    handles = [Patch(color=colour, label=words(name)) for name, colour in colours.items()]
    thinkers = any(context.models[model].thinking for model in models)
    handles.append(
        Patch(
            facecolor=GREY,
            edgecolor="white",
            hatch="////",
            label="Thinking" + ("" if thinkers else " (not run)"),
        )
    )
    figure.legend(handles=handles, loc="outside upper center", ncols=len(handles))
    return figure
