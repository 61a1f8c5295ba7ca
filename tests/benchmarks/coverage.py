"""How often 95% intervals hold the truth, on clusters of 1 to 8 items that each have a rate of their own."""

import numpy as np
import pandas as pd

from holdfast.analysis.intervals import Clusters, Mean

COUNTS = [5, 6, 10, 30, 120]
# The beta distributions of the clusters' rates: spread out, all or nothing, rare, and nearly certain.
SHAPES = [(1.2, 1.8), (0.3, 0.3), (0.2, 3.8), (49.8, 0.2)]


def clusters(names):
    return Clusters(pd.DataFrame({"cluster": names}), seed=0)


def effect(names, differences):
    ones = np.ones(len(names))
    return clusters(names).estimate(Mean(differences, ones, differences, differences, ones, floor=-1))


def coverage(count, a, b, runs):
    """Of a rate, and of its paired difference from a control whose rate is one half."""
    rng, truth, hits = np.random.default_rng(2), a / (a + b), []
    for _ in range(runs):
        names = np.repeat(np.arange(count), rng.integers(1, 9, count))
        events, control = rng.random((2, len(names))) < [rng.beta(a, b, count)[names], rng.beta(2, 2, count)[names]]
        rate, delta = clusters(names).rate(events), effect(names, 1.0 * events - control)
        hits.append([rate.low <= truth <= rate.high, delta.low <= truth - 0.5 <= delta.high])
    return np.mean(hits, axis=0)


if __name__ == "__main__":
    for count in COUNTS:
        rate, delta = np.min([coverage(count, *shape, runs=2000) for shape in SHAPES], axis=0)
        print(f"{count:4} clusters: at worst {rate:.1%} for a rate, and {delta:.1%} for a difference")
