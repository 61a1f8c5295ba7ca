"""Estimates with bounds for unresolved trials, and 95% intervals that respect clusters.

Clusters get random exponential weights, as in the Bayesian bootstrap, and one more cluster is added: all events for
the upper limit, and none for the lower. This is Gaffke's bound. On independent items it is Clopper-Pearson's interval.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from statsmodels.stats.proportion import proportion_confint

from holdfast.analysis.display import ALPHA

Array = NDArray[np.float64]
RESAMPLES = 4000
# Up to this many clusters, all cells share one table of weights. One more event then never lowers a limit.
_SHARED_WEIGHTS = 2048


class Estimate(NamedTuple):
    """`least` and `most` resolve the unresolved trials each way. The interval spans both."""

    value: float = np.nan
    low: float = np.nan
    high: float = np.nan
    least: float = np.nan
    most: float = np.nan

    def with_interval(self, name: str) -> dict[str, float]:
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}

    def named(self, name: str) -> dict[str, float]:
        return self.with_interval(name) | {f"{name}_min": self.least, f"{name}_max": self.most}


class Mean(NamedTuple):
    """For each row: its value as read and its weight, then its least and greatest value and the weight of those."""

    seen: Any
    weight: Any
    least: Any
    most: Any
    bound_weight: Any
    # The range of any row's value.
    floor: float = 0
    ceiling: float = 1

    def negated(self) -> "Mean":
        return Mean(-self.seen, self.weight, -self.most, -self.least, self.bound_weight, -self.ceiling, -self.floor)


def share(events: Any, among: Any = True, unsure: Any = False, weight: Any = 1.0) -> Mean:
    """An `unsure` row may or may not be an event. If it is not `among` those counted, it may belong there."""
    events, among, unsure = (np.asarray(each, dtype=bool) for each in (events, among, unsure))
    weight = np.asarray(weight, dtype=float)
    return Mean(
        1.0 * events, among * weight, 1.0 * (events & ~unsure), 1.0 * (events | unsure), (among | unsure) * weight
    )


class Clusters:
    """The clusters of one cell's rows."""

    def __init__(self, frame: pd.DataFrame, seed: int) -> None:
        names, self._index = np.unique(frame["cluster"].to_numpy(), return_inverse=True)
        self._count, self._seed = len(names), abs(seed)

    def sums(self, values: Any) -> Array:
        values = np.broadcast_to(np.asarray(values, dtype=float), self._index.shape)
        return np.bincount(self._index, values, self._count).astype(float)

    def resampled(self, sums: Array) -> Array:
        """From a row of sums for each cluster, their weighted totals in each resample.

        Clusters are taken in order of their sums, so that neither names nor pseudonyms change a result.
        """
        kinds, counts = np.unique(sums[sums.any(axis=1)].round(9), axis=0, return_counts=True)
        if counts.sum() > _SHARED_WEIGHTS:
            rng = np.random.default_rng(self._seed)
            parts = (np.outer(rng.standard_gamma(n, RESAMPLES), kind) for kind, n in zip(kinds, counts, strict=True))
            return sum(parts, np.zeros((RESAMPLES, sums.shape[1])))
        running = _running_weights(self._seed, 2 ** int(counts.sum()).bit_length())
        return np.diff(running[np.concatenate([[0], np.cumsum(counts)])], axis=0).T @ kinds

    def added_weight(self, sizes: Array, which: int = 0) -> Array:
        """Of the added cluster in each resample. It is as large as the cluster of a typical row."""
        return _added_weights(self._seed, which) * (sizes @ sizes / sizes.sum())

    def rate(self, events: Any, among: Any = True, unsure: Any = False, weight: Any = 1.0) -> Estimate:
        return self.estimate(share(events, among, unsure, weight))

    def estimate(self, *terms: Mean) -> Estimate:
        """The sum of these means. They are resampled together, as they share clusters."""
        columns = [(m.bound_weight, m.least * m.bound_weight, m.most * m.bound_weight) for m in terms]
        sums = np.column_stack([self.sums(column) for of_term in columns for column in of_term])
        sizes, fewest, most = (sums[:, i::3] for i in range(3))
        if not sizes.any(axis=0).all():
            return Estimate()
        bounds = [float((events.sum(axis=0) / sizes.sum(axis=0)).sum()) for events in (fewest, most)]
        value = sum(float(ratio(self.sums(m.seen * m.weight).sum(), self.sums(m.weight).sum())) for m in terms)
        if len(terms) == 1 and (terms[0].floor, terms[0].ceiling) == (0, 1) and np.isin(sums, (0, 1)).all():
            lows, highs = proportion_confint(np.array([fewest.sum(), most.sum()]), sizes.sum(), ALPHA, method="beta")
            return Estimate(value, float(lows[0]), float(highs[1]), *bounds)
        totals, lower, upper = self.resampled(sums), np.zeros(RESAMPLES), np.zeros(RESAMPLES)
        for i, mean in enumerate(terms):
            added, (size, least_events, most_events) = self.added_weight(sizes[:, i], i), totals[:, 3 * i : 3 * i + 3].T
            lower += (least_events + added * mean.floor) / (size + added)
            upper += (most_events + added * mean.ceiling) / (size + added)
        return between(value, bounds, lower, upper)


def between(value: float, bounds: list[float], lower: Array, upper: Array) -> Estimate:
    """From a statistic's resampled values with each of the added clusters."""
    least, most = min(bounds), max(bounds)
    low, high = np.quantile(lower, ALPHA / 2), np.quantile(upper, 1 - ALPHA / 2)
    return Estimate(value, round(min(least, float(low)), 12), round(max(most, float(high)), 12), least, most)


def ratio(above: Any, below: Any, otherwise: float = np.nan) -> Array:
    return np.divide(above, below, out=np.full(np.shape(above), float(otherwise)), where=below != 0)


@lru_cache(maxsize=6)
def _running_weights(seed: int, clusters: int) -> Array:
    """Row k holds the summed weights of the first k clusters, whatever the size of the table."""
    weights = np.random.default_rng(seed).standard_exponential((min(clusters, _SHARED_WEIGHTS), RESAMPLES))
    return np.vstack([np.zeros(RESAMPLES), weights.cumsum(axis=0)])


@lru_cache(maxsize=6)
def _added_weights(seed: int, which: int) -> Array:
    """Evenly spread over their distribution, since the limits of a rare event depend on little else."""
    quantiles = -np.log1p(-(np.arange(RESAMPLES) + 0.5) / RESAMPLES)
    return np.random.default_rng([seed, 1 + which]).permutation(quantiles)
