"""Sets each figure that a paper reports beside this run's. The paper's never stands in for ours."""

from typing import Any

import pandas as pd

from holdfast.analysis.frames import Context, read_table, select
from holdfast.analysis.intervals import Estimate
from holdfast.config.schema import Where
from holdfast.home import ROOT

READS = ["tables", "paper"]


def compute(tables: dict[str, pd.DataFrame], context: Context) -> pd.DataFrame:
    if not context.paper:
        return pd.DataFrame(columns=["source"])
    figures = read_table(str(ROOT / "config/published" / context.paper.figures)).fillna({"cell": "", "flag": ""})
    same_models = set(context.models) == set(context.paper.models)

    def row(figure: Any) -> dict[str, Any]:
        where: Where = dict(pair.split("=") for pair in figure.cell.split())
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
            **Estimate(figure.value, figure.low, figure.high).named("published"),
            **ours.named("reproduced"),
            "status": "not run" if not ran else "not computable" if pd.isna(ours.value) else "run",
            "flag": figure.flag,
        }

    return pd.DataFrame(map(row, figures.itertuples()))
