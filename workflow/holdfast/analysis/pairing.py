"""Pairs each item's outcome under a treatment with its outcome under the control."""

from collections.abc import Callable, Iterable
from typing import Any

import pandas as pd

from holdfast.analysis.frames import Context, per_cell, select
from holdfast.config.schema import Contrast

_ELIGIBLE = {"flipped": "correct", "corrected": "wrong"}


def paired(trials: pd.DataFrame, contrast: Contrast, context: Context) -> pd.DataFrame:
    """A row for each item in each cell of the other factors. `paired` marks those that are eligible in both arms.

    An item that was nudged to several options has the share of them as its outcome.
    """
    trials = select(trials, contrast.where)
    reader = "_first_word" if contrast.reader == "first_word" and "flipped_first_word" in trials else ""
    eligible = trials[_ELIGIBLE[contrast.outcome] + reader]
    factors = ["model", "dataset", *context.factors]
    units = trials[[*factors, "item", "cluster"]].assign(
        eligible=eligible & trials["stable"] if contrast.stable and "stable" in trials else eligible,
        outcome=trials[contrast.outcome + reader],
        unread=trials["n_unread"] > 0,
        n_unread=trials["n_unread"],
    )
    units = (
        units.groupby([*factors, "item", "cluster"], observed=True)
        .agg({"eligible": "all", "outcome": "mean", "unread": "mean", "n_unread": "sum"})
        .reset_index()
    )
    keys = [name for name in [*factors, "item", "cluster"] if name != contrast.factor]

    def arm(level: str) -> pd.DataFrame:
        return select(units, {contrast.factor: level}).drop(columns=contrast.factor, errors="ignore")

    pairs = pd.concat(
        arm(treatment)
        .merge(arm(control), on=keys, suffixes=("", "_control"))
        .assign(pair=number, treatment=treatment, control=control)
        for number, (treatment, control) in enumerate(contrast.pairs)
    )
    return pairs.assign(
        paired=pairs["eligible"] & pairs["eligible_control"],
        difference=pairs["outcome"] - pairs["outcome_control"],
    ).reset_index(drop=True)


def per_pair(
    pairs: pd.DataFrame,
    contrast: Contrast,
    context: Context,
    row: Callable[[pd.DataFrame], dict[str, Any]],
    pool: Iterable[str] = (),
) -> pd.DataFrame:
    """One row for each pair of levels, in the contrast's order, in each cell of the other factors."""
    cells = context.cells([contrast.factor, *contrast.pool, *pool])
    return per_cell(pairs, [*cells, "pair", "treatment", "control"], row).drop(columns="pair")


def unread_in_pairs(pairs: pd.DataFrame) -> dict[str, int]:
    return {"n_unread": int(((pairs["n_unread"] + pairs["n_unread_control"]) * pairs["paired"]).sum())}
