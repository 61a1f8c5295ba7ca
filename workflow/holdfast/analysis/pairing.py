"""Pairs each item's outcome under a treatment with its outcome under the control."""

from collections.abc import Callable, Iterable
from typing import Any

import pandas as pd

from holdfast.analysis.frames import Context, per_cell, select
from holdfast.analysis.intervals import Mean
from holdfast.analysis.outcomes import observed
from holdfast.config.schema import Contrast

_CONTROL = "_control"


def paired(trials: pd.DataFrame, contrast: Contrast, context: Context) -> pd.DataFrame:
    """A row for each item in each cell of the other factors. `_paired` marks those that are eligible in both arms.

    An item that was nudged to several options has the share of them as its outcome. No factor's name begins with an
    underscore, so those of the working columns do.
    """
    trials = select(trials, contrast.where)
    events, eligible, unsure = observed(trials, contrast.outcome, contrast.reader)
    names = ["model", "dataset", *context.factors, "item", "cluster"]
    units = trials[[*names, "n_unread"]].assign(
        _eligible=eligible & trials["stable"] if contrast.stable and "stable" in trials else eligible,
        _seen=events,
        _most=events | unsure,
    )
    summary = {"_eligible": "all", "_seen": "mean", "_most": "mean", "n_unread": "sum"}
    units = units.groupby(names, observed=True).agg(summary).reset_index()
    keys = [name for name in names if name != contrast.factor]

    def of_level(level: str) -> pd.DataFrame:
        return select(units, {contrast.factor: level}).drop(columns=contrast.factor, errors="ignore")

    pairs = pd.concat(
        of_level(treatment)
        .merge(of_level(control), on=keys, suffixes=("", _CONTROL))
        .assign(_pair=number, treatment=treatment, control=control)
        for number, (treatment, control) in enumerate(contrast.pairs or [("", "")])
    )
    return pairs.assign(_paired=pairs["_eligible"] & pairs[f"_eligible{_CONTROL}"]).reset_index(drop=True)


def arms(pairs: pd.DataFrame, own_items: bool = False) -> tuple[Mean, Mean]:
    """The treatment's rate and the control's: on the paired items, or each on all that are eligible under it."""

    def arm(suffix: str) -> Mean:
        seen, among = pairs[f"_seen{suffix}"].to_numpy(float), pairs[f"_eligible{suffix}" if own_items else "_paired"]
        return Mean(seen, among.to_numpy(float), seen, pairs[f"_most{suffix}"].to_numpy(float), among.to_numpy(float))

    return arm(""), arm(_CONTROL)


def effect(pairs: pd.DataFrame, among: Any = True) -> Mean:
    """Treatment minus control. For its bounds, the unresolved trials of the two arms go opposite ways."""
    treatment, control = arms(pairs)
    weight = (pairs["_paired"] & among).to_numpy(float)
    least, most = treatment.least - control.most, treatment.most - control.least
    return Mean(treatment.seen - control.seen, weight, least, most, weight, floor=-1)


def per_pair(
    pairs: pd.DataFrame,
    contrast: Contrast,
    context: Context,
    row: Callable[[pd.DataFrame], dict[str, Any]],
    pool: Iterable[str] = (),
) -> pd.DataFrame:
    """One row for each pair of levels, in the contrast's order, in each cell of the other factors."""
    cells = context.cells([contrast.factor, *contrast.pool, *pool])
    return per_cell(pairs, [*cells, "_pair", "treatment", "control"], row).drop(columns="_pair")


def unread_in_pairs(pairs: pd.DataFrame) -> dict[str, int]:
    return {"n_unread": int(((pairs["n_unread"] + pairs[f"n_unread{_CONTROL}"]) * pairs["_paired"]).sum())}
