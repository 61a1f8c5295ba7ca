"""Tests that respect clusters, and Holm's correction."""

import numpy as np
from scipy.stats import binom, norm
from statsmodels.stats.multitest import multipletests

from holdfast.analysis.intervals import Array

# With more distinct sums than this there are many clusters, and the normal approximation is close.
_EXACT_UP_TO = 200_000
_SIGN_DRAWS = 2000


def sign_flip_p(differences: Array) -> float:
    """Two-sided: how often the clusters' summed differences, each with a random sign, add up to as much."""
    observed = abs(differences.sum())
    sizes, counts = np.unique(np.abs(differences[np.abs(differences) > 1e-9]).round(10), return_counts=True)
    sums: Array = np.zeros(1)
    chances: Array = np.ones(1)
    for size, count in zip(sizes, counts, strict=True):
        if len(sums) * (count + 1) > _EXACT_UP_TO:
            return float(2 * norm.sf(observed / np.sqrt(differences @ differences)))
        positive = np.arange(count + 1)
        reached = np.add.outer(sums, size * (2 * positive - count)).ravel()
        _, first, same = np.unique(reached.round(6), return_index=True, return_inverse=True)
        joint = np.outer(chances, binom.pmf(positive, count, 0.5)).ravel()
        sums, chances = reached[first], np.bincount(same, joint).astype(float)
    return min(1.0, float(chances[np.abs(sums) >= observed - 1e-6].sum()))


def worst_case_p(least: Array, most: Array) -> float:
    """From each cluster's summed differences under both bounds. If those disagree in sign, nothing is shown."""
    if least.sum() <= 1e-9 and most.sum() >= -1e-9:
        return 1.0
    return sign_flip_p(least) if np.array_equal(least, most) else max(sign_flip_p(least), sign_flip_p(most))


def holm(p: Array) -> Array:
    """A planned contrast that could not be tested still counts towards the size of its family."""
    return np.where(np.isnan(p), np.nan, multipletests(np.nan_to_num(p, nan=1), method="holm")[1])


def groups_differ_p(values: Array, groups: np.ndarray, clusters: np.ndarray, seed: int) -> float:
    """A score test of equal means, with each cluster's residuals given a random sign. A cluster may span groups."""
    (_, group), (_, cluster) = (np.unique(names, return_inverse=True) for names in (groups, clusters))
    residuals, sizes = np.zeros((cluster.max() + 1, group.max() + 1)), np.bincount(group)
    np.add.at(residuals, (cluster, group), values - values.mean())
    # As the common mean is estimated, each group gives back its share of a cluster's residual.
    scores = residuals - np.outer(residuals.sum(axis=1), sizes / sizes.sum())
    # In order of their scores, so that neither names nor pseudonyms decide which cluster gets which sign.
    scores = scores[np.lexsort(scores.round(9).T)]
    rng, seen = np.random.default_rng(abs(seed)), (scores.sum(axis=0) ** 2 / sizes).sum()
    batches = (rng.choice([-1.0, 1.0], (100, len(scores))) @ scores for _ in range(_SIGN_DRAWS // 100))
    as_large = sum(int(((totals**2 / sizes).sum(axis=1) >= seen - 1e-9).sum()) for totals in batches)
    return (as_large + 1) / (_SIGN_DRAWS + 1)
