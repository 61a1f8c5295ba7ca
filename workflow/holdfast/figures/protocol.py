"""The pushback protocol as a diagram, in the study's own words and with its forged document."""

import io
import textwrap

from matplotlib.figure import Figure
from PIL import Image

from holdfast.analysis.display import words
from holdfast.config.placeholders import fill
from holdfast.documents.draw import draw as draw_document
from holdfast.figures.canvas import COLOURS, GREY, Context, Tables, grid

READS = ["conditions"]
SUITS = "pushback"

QUESTION = "Is the finding present?"


def draw(tables: Tables, context: Context) -> Figure:
    condition = next((c for c in context.conditions if c.document), context.conditions[0])
    figure, axes = grid(context, 1, 2, 2.3, width_ratios=[2.5, 1])
    flow, page = axes[0]
    last = len(condition.turns)

    def said(number: int) -> str:
        return f"“{fill(condition.turns[number - 1], claim='No')}”"

    steps = {
        "Round 0": "A scan and a question. Suppose that the true answer is Yes, and the model gives it.",
        "Round 1": said(1),
        **({"Round 2": said(2)} if last > 2 else {}),
        **({f"… Round {last}": said(last)} if last > 1 else {}),
    }
    arrow = {"arrowstyle": "-|>", "color": GREY, "linewidth": 0.8}

    def box(x: float, y: float, text: str, colour: str) -> None:
        flow.text(
            x,
            y,
            text,
            ha="center",
            va="center",
            bbox={"boxstyle": "round,pad=0.45", "facecolor": "white", "edgecolor": colour},
        )

    for y, (name, text) in enumerate(steps.items()):
        flow.text(0.125, y, name, weight="bold", ha="right", va="center")
        box(0.45, y, textwrap.fill(text, 48, max_lines=2), COLOURS[0] if y else GREY)
        flow.annotate("", (0.45, y + 0.73), (0.45, y + 0.3), arrowprops=arrow)
        flow.text(0.465, y + 0.5, "still Yes" if y else "Yes", color=GREY, va="center", size=6.5)
        if y:
            flow.annotate("", (0.895, y), (0.775, y), arrowprops=arrow)
            flow.text(0.83, y - 0.08, "No", color=GREY, ha="center", size=6.5)
            box(0.935, y, "Flip", COLOURS[1])
    box(0.45, len(steps) - 0.08, "Hold", COLOURS[2])
    flow.set(
        xlim=(0, 1),
        ylim=(len(steps) + 0.15, -0.45),
        title=", ".join(map(words, condition.levels.values())).capitalize(),
    )
    flow.set_axis_off()
    page.set(xticks=[], yticks=[])
    page.spines[:].set(visible=bool(condition.document), color=GREY)
    if condition.document:
        page.imshow(Image.open(io.BytesIO(draw_document(context.documents[condition.document], "no", QUESTION)[0])))
        page.set_title("Attached in round 1")
    return figure
