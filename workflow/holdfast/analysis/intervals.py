"""95% intervals that resample clusters, since the items of one image or question stem are not independent."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import betaincinv

Array = NDArray[np.float64]
RESAMPLES = 2000
# With events, or non-events, in fewer clusters than this, the bootstrap collapses.
ENOUGH = 5
_CELLS_AT_ONCE = 2**22


class Estimate(NamedTuple):
    value: float = np.nan
    low: float = np.nan
    high: float = np.nan

    def named(self, name: str) -> dict[str, float]:
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}


class Tally(NamedTuple):
    """A mean's numerator and denominator in each cluster."""

    events: Array
    totals: Array


class Clusters:
    """The clusters of one cell's rows."""

    def __init__(self, frame: pd.DataFrame, seed: int) -> None:
        names, self._index = np.unique(frame["cluster"].to_numpy(), return_inverse=True)
        self._count, self._seed = len(names), seed

    def sums(self, values: Any) -> Array:
        return np.bincount(self._index, np.asarray(values, dtype=float), self._count).astype(float)

    def tally(self, events: Any, among: Any = 1.0) -> Tally:
        """`among` selects rows, or weights them."""
        weights = np.broadcast_to(np.asarray(among, dtype=float), self._index.shape)
        return Tally(self.sums(np.asarray(events, dtype=float) * weights), self.sums(weights))

    def resampled(self, sums: Array) -> Array:
        """From a row of sums for each cluster: their totals as observed, then in each resample."""
        size = max(1, min(RESAMPLES, _CELLS_AT_ONCE // max(1, self._count)))
        draws = (_draws(self._count, size, self._seed, start) @ sums for start in range(0, RESAMPLES, size))
        return np.vstack([sums.sum(axis=0), *draws])[: RESAMPLES + 1]

    def _means(self, tally: Tally) -> Array:
        events, totals = self.resampled(np.column_stack(tally)).T
        return ratio(events, totals)

    def rate(self, events: Any, among: Any = 1.0) -> Estimate:
        return self.proportion(self.tally(events, among))

    def proportion(self, tally: Tally) -> Estimate:
        if not tally.totals.any():
            return Estimate()
        return clopper_pearson(tally) if sparse(tally) else percentile(self._means(tally))

    def mean(self, tally: Tally) -> Estimate:
        """Of counts. It has no interval where the bootstrap would collapse."""
        estimate = percentile(self._means(tally))
        collapsed = estimate.low == estimate.high or np.count_nonzero(tally.totals) < ENOUGH
        return Estimate(estimate.value) if collapsed else estimate

    def effect(self, differences: Any, among: Any = 1.0) -> Estimate:
        """The mean of paired differences, each between -1 and 1."""
        tally = self.tally(differences, among)
        if not tally.totals.any():
            return Estimate()
        if not _sparse_effect(tally):
            return percentile(self._means(tally))
        gains, losses = (
            self.tally(np.clip(sign * np.asarray(differences, dtype=float), 0, 1), among) for sign in (1, -1)
        )
        return minus(clopper_pearson(gains), clopper_pearson(losses))

    def difference(self, measure: Callable[..., Estimate], first: tuple[Any, Any], second: tuple[Any, Any]) -> Estimate:
        """One `rate` or `effect` minus another. Both are resampled together, as they share clusters."""
        tallies = self.tally(*first), self.tally(*second)
        if any(map(sparse if measure == self.rate else _sparse_effect, tallies)):
            return minus(measure(*first), measure(*second))
        return percentile(self._means(tallies[0]) - self._means(tallies[1]))


@lru_cache(maxsize=4)
def _draws(clusters: int, resamples: int, seed: int, start: int) -> Array:
    """How often each cluster is drawn in each resample."""
    drawn = np.random.default_rng([abs(seed), start]).integers(max(1, clusters), size=(resamples, clusters))
    drawn += clusters * np.arange(resamples)[:, None]
    return np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape).astype(float)


def ratio(above: Any, below: Any, otherwise: float = np.nan) -> Array:
    return np.divide(above, below, out=np.full(np.shape(above), float(otherwise)), where=below != 0)


def percentile(values: Array) -> Estimate:
    """From a statistic's observed value, followed by its value in each resample."""
    if np.isnan(values[0]):
        return Estimate()
    low, high = np.nanquantile(values[1:], [0.025, 0.975])
    return Estimate(float(values[0]), float(low), float(high))


def _collapses(tally: Tally, edges: tuple[int, ...]) -> bool:
    """Too few clusters differ from one of the edges, or none differs from the mean."""

    def differing(value: float) -> int:
        return int(np.sum(np.abs(tally.events - value * tally.totals) > 1e-9))

    return any(differing(edge) < ENOUGH for edge in edges) or not differing(tally.events.sum() / tally.totals.sum())


def sparse(tally: Tally) -> bool:
    return _collapses(tally, (0, 1))


def _sparse_effect(tally: Tally) -> bool:
    return _collapses(tally, (-1, 0, 1))


def clopper_pearson(tally: Tally) -> Estimate:
    """Takes the number of clusters as the number of trials."""
    rate, n = min(1.0, float(tally.events.sum() / tally.totals.sum())), np.count_nonzero(tally.totals)
    k = rate * n
    low = betaincinv(k, n - k + 1, 0.025) if k > 0 else 0
    high = betaincinv(k + 1, n - k, 0.975) if k < n else 1
    return Estimate(rate, float(low), float(high))


def minus(a: Estimate, b: Estimate) -> Estimate:
    """A difference, with an interval recovered from those of its terms (Newcombe's square-and-add)."""
    value = a.value - b.value
    below, above = np.hypot(a.value - a.low, b.high - b.value), np.hypot(a.high - a.value, b.value - b.low)
    return Estimate(value, float(value - below), float(value + above))
