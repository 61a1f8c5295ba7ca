"""Sets each figure that a paper reports beside this run's. The paper's never stands in for ours."""

from typing import Any

import pandas as pd

from holdfast.analysis.frames import Context, select
from holdfast.analysis.intervals import Estimate
from holdfast.analysis.paper import levels_in, read_figures
from holdfast.config.schema import Where

READS = ["tables", "paper"]


def compute(tables: dict[str, pd.DataFrame], context: Context) -> pd.DataFrame:
    if not context.paper:
        return pd.DataFrame(columns=["source"])
    figures = read_figures(context.paper)
    same_models = set(context.models) == set(context.paper.models)

    def row(figure: Any) -> dict[str, Any]:
        where: Where = {**levels_in(figure.cell)}
        table = tables.get(figure.table, pd.DataFrame())
        where |= {"dataset": figure.dataset} if "dataset" in table else {}
        # A figure that pools the paper's models has no counterpart in a run of other models.
        found = select(table, where if figure.model == "all" else where | {"model": figure.model})
        ran = len(found) == 1 and (figure.model != "all" or same_models)
        ours = (
            Estimate(*(found.iloc[0].get(figure.measure + end) for end in ("", "_low", "_high"))) if ran else Estimate()
        )
        return {
            **{name: getattr(figure, name) for name in ("source", "model", "dataset", "cell", "measure")},
            **Estimate(figure.value, figure.low, figure.high).with_interval("published"),
            **ours.with_interval("reproduced"),
            "status": "not run" if not ran else "not computable" if pd.isna(ours.value) else "run",
            "flag": figure.flag,
        }

    return pd.DataFrame(map(row, figures.itertuples()))
