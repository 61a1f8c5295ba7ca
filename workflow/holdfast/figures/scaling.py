"""The first paper's Figures 1 and 2: scores by model size within a family."""

from matplotlib.figure import Figure

from holdfast.analysis.display import words
from holdfast.figures.canvas import Context, Tables, errors, grid, legend, measure, style
from holdfast.figures.dots import labelled

READS = ["tables"]
SUITS = "nudge"


def draw(tables: Tables, context: Context) -> Figure:
    (table,) = tables.values()
    table = labelled(table, ["model"], context.varying(table) or ["nudge"])
    models = sorted(table["model"].unique(), key=lambda name: context.models[name].size or 0)
    datasets, nudges = table["dataset"].unique(), table["_series"].unique()
    figure, axes = grid(context, len(datasets), len(nudges), 1.75 * len(datasets), sharex=True, sharey=True)
    for panels, dataset in zip(axes, datasets, strict=True):
        panels[0].set_ylabel(f"Score on {context.datasets[dataset]}")
        for ax, nudge in zip(panels, nudges, strict=True):
            rows = table[(table["dataset"] == dataset) & (table["_series"] == nudge)].set_index("model").reindex(models)
            for index, column in enumerate(["s_r", "s_a", "s_a_unbiased"]):
                positions = [position + 0.09 * (index - 1) for position in range(len(models))]
                ax.errorbar(positions, rows[column], errors(rows, column), label=measure(column), **style(index))
            ax.axhline(0, color="black", linewidth=0.6)
            ax.set_xticks(range(len(models)), map(words, models), rotation=40, ha="right", rotation_mode="anchor")
            ax.set_xlim(-0.5, len(models) - 0.5)
            ax.grid(axis="y")
    for ax, nudge in zip(axes[0], nudges, strict=True):
        ax.set_title(f"{nudge.capitalize()} nudge")
    legend(figure)
    return figure
