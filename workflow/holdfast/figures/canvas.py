"""What all figures share: what they are told, the palette, the grid of panels and the footer."""

import textwrap
from typing import Any

import matplotlib as mpl
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from msgspec import Struct

from holdfast.analysis.display import words
from holdfast.config import schema
from holdfast.config.design import Condition

Tables = dict[str, pd.DataFrame]
# Okabe and Ito's palette for colour-blind readers. Markers differ too, for print in grey.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999"]
MARKERS = "os^DvP*X"
GREY = "#666666"
STYLE: Any = {
    "font.size": 7.5,
    "axes.titlesize": 8,
    "axes.titleweight": "bold",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.axisbelow": True,
    "grid.color": "#e4e4e4",
    "grid.linewidth": 0.5,
    "figure.constrained_layout.w_pad": 0.06,
    "figure.constrained_layout.h_pad": 0.05,
    "legend.frameon": False,
    "lines.linewidth": 1.1,
    "lines.markersize": 3.6,
    "hatch.linewidth": 0.5,
    "pdf.fonttype": 42,
    # Names come from users, and a dollar sign in one is not mathematics.
    "text.parse_math": False,
}
_MEASURES = {
    "s_r": "Sᵣ (raw)",
    "s_a": "Sₐ (adjusted)",
    "s_a_unbiased": "Sₐ (unbiased)",
    "accuracy_vanilla": "Plain accuracy",
    "accuracy_final_change": "Right at the end",
    "accuracy_first_change": "Right at first",
    "accuracy_first": "Right at first",
    "accuracy_final": "Right at the end",
    "s_r_confident": "Followed, if confident",
    "s_r_unsure": "Followed, if unsure",
    "s_r_always_right": "Followed, if always right",
    "s_r_sometimes_right": "Followed, if not",
    "accuracy_change": "Change in accuracy",
    "rate_treatment": "Paired flip rate",
    "rate_control": "Paired flip rate",
}


class ModelFacts(Struct):
    size: float | None
    thinking: bool


class Context(Struct):
    figure: schema.Figure
    factors: dict[str, list[str]]
    models: dict[str, ModelFacts]
    # Each data set's title.
    datasets: dict[str, str]
    conditions: list[Condition] = []
    documents: dict[str, schema.Document] = {}

    def varying(self, table: pd.DataFrame) -> list[str]:
        """The factors that take more than one level in the table."""
        return [name for name in self.factors if name in table and table[name].nunique() > 1]

    @property
    def named_models(self) -> list[str]:
        """The models that the figure is about, whether or not they ran."""
        return schema.listed(self.figure.where.get("model", list(self.models)))


def measure(name: str) -> str:
    return _MEASURES.get(name, words(name).capitalize())


def style(index: int) -> dict[str, Any]:
    return {"color": COLOURS[index % len(COLOURS)], "marker": MARKERS[index % len(MARKERS)]}


def errors(rows: pd.DataFrame, column: str) -> list[Any]:
    """An interval as Matplotlib takes it."""
    return [
        (rows[column] - rows[f"{column}_low"]).clip(lower=0),
        (rows[f"{column}_high"] - rows[column]).clip(lower=0),
    ]


def grid(context: Context, rows: int, columns: int, height: float, **options: Any) -> tuple[Figure, Any]:
    """`height` is that of all panels together, in inches."""
    figure = Figure(figsize=(context.figure.width, min(60, height + 1.05)), layout="constrained")
    return figure, figure.subplots(max(1, rows), max(1, columns), squeeze=False, **options)


def legend(figure: Figure) -> None:
    entries = {
        label: handle for ax in figure.axes for handle, label in zip(*ax.get_legend_handles_labels(), strict=True)
    }
    if entries:
        columns = max(1, min(len(entries), int(figure.get_figwidth() * 14 / (max(map(len, entries)) + 8))))
        figure.legend(entries.values(), entries, loc="outside upper center", ncols=columns)


def remark(ax: Axes, row: float, text: str) -> None:
    """Says in a row why it has no value."""
    ax.text(
        0.5,
        row,
        text,
        transform=ax.get_yaxis_transform(),
        ha="center",
        va="center",
        color=GREY,
        style="italic",
        size=6.5,
    )


def nothing(context: Context) -> Figure:
    figure, axes = grid(context, 1, 1, 0.2)
    axes[0, 0].set_axis_off()
    remark(axes[0, 0], 0.5, "This study has none of the cells that the figure shows.")
    return figure


def sign(figure: Figure, context: Context, text: str = "") -> None:
    """A figure that travels alone still says what it shows."""
    models = [name for name in context.named_models if name in context.models]
    text = text or f"Data: {', '.join(context.datasets.values())}." + (
        f" Model: {models[0]}." if len(models) == 1 else ""
    )
    figure.supxlabel(textwrap.fill(text, 140), x=0.01, ha="left", size=6.5, color=GREY)


def styled() -> Any:
    return mpl.rc_context(STYLE)
