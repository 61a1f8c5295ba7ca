"""Logistic GEE of flips on the study's factors: grouped by item, as in the paper, and by cluster."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from statsmodels.genmod.families import Binomial
from statsmodels.genmod.generalized_estimating_equations import GEE

from holdfast.analysis.frames import Context
from holdfast.analysis.intervals import Estimate
from holdfast.analysis.outcomes import observed

READS = ["trials"]
MAIN = ["grouped_by", "term", "reference", "odds_ratio"]
ENOUGH = 5


def compute(trials: pd.DataFrame, context: Context) -> pd.DataFrame:
    factors = {name: context.factors[name] for name in context.table.terms if name in context.factors}
    terms = [(name, level) for name, levels in factors.items() for level in levels[1:]]
    cells = context.cells(factors)
    rows: list[dict[str, Any]] = []
    for key, cell in trials.groupby(cells, observed=True):
        right = cell[cell["correct"]]
        for grouping in ("item", "cluster"):
            odds, reason = _bounded(right, factors, terms, grouping)
            rows += [
                dict(zip(cells, key, strict=True))
                | {
                    "grouped_by": grouping,
                    "term": level,
                    "reference": factors[name][0],
                    "n_correct": len(right),
                }
                | estimate.named("odds_ratio")
                | {"n_unread": int(right["n_unread"].sum()), "note": reason}
                for (name, level), estimate in zip(terms, odds or [Estimate()] * len(terms), strict=True)
            ]
    return pd.DataFrame(rows) if rows else pd.DataFrame(columns=[*cells, "term", "odds_ratio"])


def _bounded(
    right: pd.DataFrame, factors: dict[str, list[str]], terms: list[tuple[str, str]], grouping: str
) -> tuple[list[Estimate], str]:
    """For a term's bounds, the unresolved trials at its level go one way, and all others the opposite way."""
    flipped, _, unsure = observed(right, "flipped")
    as_read, reason = _fit(right, factors, terms, grouping)
    if not unsure.any():
        return [estimate._replace(least=estimate.value, most=estimate.value) for estimate in as_read], reason
    estimates = []
    for index, (estimate, (name, level)) in enumerate(zip(as_read, terms, strict=False)):
        fits = [
            _fit(right.assign(flipped=flipped | (unsure & side)), factors, terms, grouping)[0]
            for side in (right[name] != level, right[name] == level)
        ]
        least, most = (fit[index] if fit else Estimate() for fit in fits)
        estimates.append(Estimate(estimate.value, least.low, most.high, least.value, most.value))
        reason = reason if all(fits) else "under a bound for unresolved trials, the odds ratio is not finite"
    return estimates, reason


def _fit(
    right: pd.DataFrame, factors: dict[str, list[str]], terms: list[tuple[str, str]], grouping: str
) -> tuple[list[Estimate], str]:
    groups = pd.factorize(right[grouping])[0]
    if len(set(groups)) < ENOUGH:
        return [], f"fewer than {ENOUGH} groups have a right first answer"
    for name, levels in factors.items():
        for level in levels:
            if right["flipped"][right[name] == level].nunique() < 2:
                return [], f"all or none flipped under {level}, so the odds ratio is not finite"
    design = np.column_stack([np.ones(len(right)), *(right[name] == level for name, level in terms)])
    try:
        with warnings.catch_warnings(action="ignore"):
            fit = GEE(right["flipped"].to_numpy(dtype=float), design, groups, family=Binomial()).fit()
            logs = np.column_stack([fit.params, fit.conf_int()])[1:]
    except (np.linalg.LinAlgError, ValueError, AttributeError):
        return [], "the fit failed"
    # Past this, the estimate is running off to infinity.
    if not fit.converged or not np.all(np.abs(logs[:, 0]) < 15) or np.any(np.abs(logs) > 15):
        return [], "the fit did not converge"
    # A level that changes no group's outcome has no variance to estimate.
    logs[~(logs[:, 2] - logs[:, 1] > 1e-6), 1:] = np.nan
    reason = "a level changed no outcome, and has no interval" if np.isnan(logs).any() else ""
    return [Estimate(*map(float, row)) for row in np.exp(logs)], reason
