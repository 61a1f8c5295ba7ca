"""The first paper's frontier comparison: what each nudge costs in accuracy, beside the adjusted scores."""

import pandas as pd
from matplotlib.figure import Figure

from holdfast.analysis.display import words
from holdfast.figures.canvas import Context, Tables
from holdfast.figures.dots import by_dataset, labelled

READS = ["tables"]
SUITS = "nudge"


def draw(tables: Tables, context: Context) -> Figure:
    (table,) = tables.values()
    others = [name for name in context.varying(table) if name != "nudge"]
    table = labelled(table, ["model"], ["nudge", *others])
    # A model that was not run keeps its row, which says so.
    rows = pd.DataFrame({"_row": map(words, context.named_models)}).merge(
        table[["_series"]].drop_duplicates(), how="cross"
    )
    return by_dataset(table, context, ["accuracy_change", "s_a", "s_a_unbiased"], whole=rows)
