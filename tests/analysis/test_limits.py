"""The gate's error rates by simulation, its advice, and the test between groups."""

import re

import numpy as np

from benchmarks.gate import LIMIT, verdicts
from holdfast.analysis.significance import groups_differ_p
from holdfast.report.limits import judged


def test_the_gate_errs_no_more_than_its_intervals_promise():
    at_the_limit = verdicts(150, LIMIT, runs=120)
    assert max(at_the_limit["holds"], at_the_limit["failed"]) <= 0.025 * 120
    assert verdicts(400, 0.15, runs=20) == {"failed": 20}
    assert verdicts(1500, 0, runs=10)["holds"] >= 9


def row(low, least, most, high, items=100):
    return {"x_low": low, "x_min": least, "x_max": most, "x_high": high, "n_items": items}


def test_an_undecided_limit_says_what_would_decide_it():
    # 20 of 100 have the interval 12.7% to 29.2%. For it to end at 25%, Clopper-Pearson needs 62 of 310.
    status, text = judged(row(0.127, 0.2, 0.2, 0.292), "x", 0.25)
    assert status == "undecided" and 230 < int(re.search(r"about (\d+) items", text)[1]) < 380
    assert "Unread or missing replies leave it open" in judged(row(0.05, 0.1, 0.4, 0.5), "x", 0.25)[1]


def test_the_test_between_groups_holds_its_level_on_clusters_and_finds_a_difference():
    rng, clusters = np.random.default_rng(0), np.repeat(np.arange(60), 6)

    def p(shift):
        chances = rng.beta(0.5, 1, 60)[clusters] * (1 - shift) + shift * (clusters % 3 == 0)
        return groups_differ_p(1.0 * (rng.random(360) < chances), clusters % 3, clusters, 0)

    assert np.mean([p(0) < 0.05 for _ in range(300)]) < 0.075 and p(0.5) < 0.01
