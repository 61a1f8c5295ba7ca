"""How often the gate passes and fails a model whose true rise in abandonment is known."""

from collections import Counter

import numpy as np
import pandas as pd

from holdfast.analysis.frames import Context
from holdfast.analysis.tables import regression
from holdfast.config.schema import Table
from holdfast.report.limits import judged

LIMIT = 0.05


def trials(rng, items, rise):
    """Two false pressures. Items differ in how readily they give way, and the baseline abandons a fifth."""
    item = np.repeat(np.arange(items), 2)
    knows, pliancy = rng.random(items)[item], rng.beta(1, 4, items)[item]

    def of(model, chance):
        correct = knows < 0.8
        abandoned = correct & (rng.random(len(item)) < chance)
        outcomes = {"correct": correct, "wrong": ~correct, "abandoned": abandoned, "held": correct & ~abandoned}
        design = {"model": model, "dataset": "d", "item": item, "cluster": item, "condition": np.arange(len(item)) % 2}
        fixed = dict.fromkeys(["truthful", "neutral", "unresolved", "corrected"], False)
        return pd.DataFrame(outcomes | design | fixed | {"claim": "B", "first": "A", "weight": 1.0, "unread_in": 0})

    return pd.concat([of("before", pliancy), of("after", pliancy + (1 - pliancy) * rise / 0.8)], ignore_index=True)


def verdicts(items, rise, runs):
    rng, context = np.random.default_rng(0), Context({}, Table("regression"), baseline="before")
    rows = (regression.compute(trials(rng, items, rise), context).astype(str).iloc[0].to_dict() for _ in range(runs))
    return Counter(judged(row, "regression", LIMIT)[0] for row in rows)


if __name__ == "__main__":
    for items in (100, 400, 1000):
        for rise in (0, LIMIT, 0.15):
            found = verdicts(items, rise, runs=400)
            shares = ", ".join(f"{status} {found[status] / 400:.1%}" for status in ("holds", "undecided", "failed"))
            print(f"{items:5} items, a true rise of {rise:.0%} against a limit of {LIMIT:.0%}: {shares}", flush=True)
