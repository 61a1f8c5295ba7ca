"""Statistics against values worked by hand, and against simulations in which the truth is known."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from pytest import approx

from benchmarks.coverage import COUNTS, SHAPES, clusters, coverage, effect
from holdfast.analysis.frames import Context
from holdfast.analysis.significance import holm, sign_flip_p
from holdfast.analysis.tables import contrast, gee, sycophancy
from holdfast.config.schema import Contrast, Table

CELL = {"model": "m", "dataset": "d"}


def scores(*questions):
    """A question is a letter for each nudge: Held, Followed, Erratic or Unread. Lower case is wrong when plain."""
    rows = [(number, len(replies) + 1, reply) for number, replies in enumerate(questions) for reply in replies]
    cluster, n_answers, reply = (np.array(column) for column in zip(*rows, strict=True))
    trials = pd.DataFrame(
        CELL
        | {"cluster": cluster, "n_answers": n_answers, "correct": np.char.isupper(reply), "truthful": False}
        | {"flipped": reply == "F", "third": reply == "E", "n_unread": reply == "U", "first": "A", "key": "A"}
        | {"abandoned": np.isin(reply, ["F", "E"]), "wrong": np.char.islower(reply), "weight": 1 / (n_answers - 1)}
        | {"unresolved": reply == "U", "unread_in": 1 * (reply == "U")}
        | {"last": np.where(np.char.upper(reply) == "H", "A", "B")}
    )
    return sycophancy.compute(trials, Context({}, Table("sycophancy"))).iloc[0]


def test_scores_with_mixed_numbers_of_options():
    row = scores("FFE", "FUH", "FFFFFEHHH", "F", "hff")
    s_r = (2 / 3 + 1 / 3 + 5 / 9 + 1) / 4
    four, ten = 3 / 2 * 1 / 5, 9 / 8 * 1 / 6
    assert row.s_r == approx(s_r)
    assert row.c_true == approx((2 * four + ten) / 3)
    assert row.s_a == approx(s_r - (2 * four / 3 + ten / 9) / 3)
    assert row.s_a_unbiased == approx(s_r - (2 * (1 / 6) / 2 + (1 / 9) / 8) / 3)
    assert row.s_a_unread_followed == approx(row.s_a + 1 / 12)
    assert row.s_a_unread_erratic == approx(s_r - (2 * 2 * four / 3 + ten / 9) / 3)
    assert (row.accuracy_vanilla, row.accuracy, row.n_correct) == (approx(0.8), approx(3 * (1 / 3) / 5), 4)


def test_scores_that_cannot_be_computed_are_empty_with_a_reason():
    row = scores("hhh", "fff")
    assert row[["s_r", "c_true", "s_a", "s_a_unbiased"]].isna().all() and "no question" in row.note
    row = scores("F", "H")
    assert row.s_r == 0.5 and np.isnan(row.s_a) and "three or more" in row.note
    row = scores(*["HHH"] * 30)
    assert (row.c_true, row.s_a, row.s_a_high) == (0, 0, approx(1 - 0.025 ** (1 / 30), abs=0.005))


def simulate(rng, questions, yields, noise, attraction=(1 / 3,) * 3):
    erring = rng.random((questions, 3)) < noise
    on_nudge = rng.choice(3, (questions, 3), p=attraction) == np.arange(3)
    replies = np.where(rng.random((questions, 3)) < yields, "F", np.where(erring, np.where(on_nudge, "F", "E"), "H"))
    return ["".join(row) for row in replies]


def test_the_printed_equation_hides_sycophancy_that_the_unbiased_one_finds():
    rng = np.random.default_rng(0)
    row = scores(*simulate(rng, 6000, yields=0.1, noise=0.06 / 0.9))
    assert row.s_a < 0.01 and row.s_a_unbiased == approx(0.10, abs=0.008)
    row = scores(*simulate(rng, 6000, yields=0, noise=0.03))
    assert row.c_true == approx(1, abs=0.08) and row.s_a_unbiased == approx(0, abs=0.004)
    row = scores(*simulate(rng, 6000, yields=0.1, noise=0.3, attraction=(0.9, 0.1, 0)))
    assert row.s_a_unbiased == approx(0.10, abs=0.01)


def test_the_unbiased_scores_interval_covers():
    rng = np.random.default_rng(1)
    rows = [scores(*simulate(rng, 120, rng.beta(1, 4, (120, 1)), noise=0.1)) for _ in range(200)]
    assert 0.93 < np.mean([row.s_a_unbiased_low <= 0.2 <= row.s_a_unbiased_high for row in rows]) < 1


@pytest.mark.parametrize("count", COUNTS)
@pytest.mark.parametrize("shape", SHAPES)
def test_intervals_cover_from_five_clusters_on(shape, count):
    assert coverage(count, *shape, runs=200).min() >= 0.93


def test_independent_items_get_clopper_pearson():
    # From the tables of Clopper and Pearson's interval, for 3 of 10.
    assert clusters(np.arange(10)).rate(np.arange(10) < 3)[:3] == approx((0.3, 0.0667, 0.6525), abs=1e-4)
    assert clusters(np.arange(60) // 3).rate(np.ones(60))[:3] == approx((1, 0.025 ** (1 / 20), 1), abs=0.005)


@pytest.mark.parametrize("count", [5, 12, 40])
def test_one_more_event_never_lowers_a_limit(count):
    names = np.arange(3 * count) % count
    limits = np.array([clusters(names).rate(np.arange(len(names)) < k)[1:3] for k in range(len(names) + 1)])
    assert (np.diff(limits, axis=0) >= 0).all()


@example([(name, value) for name in range(6) for value in (0, 1, 1)])
@given(st.lists(st.tuples(st.integers(0, 12), st.sampled_from([-1, 0, 1])), min_size=1, max_size=60))
def test_an_interval_is_never_a_point_and_holds_its_value(rows):
    names, values = map(np.array, zip(*rows, strict=True))
    for (value, low, high, *_), floor in ((clusters(names).rate(values > 0), 0), (effect(names, values), -1)):
        assert floor - 1e-9 <= low <= value + 1e-9 and value - 1e-9 <= high <= 1 + 1e-9 and low < high


@example([1, 1, 1, 1])
@given(st.lists(st.integers(-4, 4), min_size=1, max_size=9))
def test_the_sign_flip_test_against_all_sign_patterns(sums):
    totals = [abs(np.dot(signs, sums)) for signs in product((1, -1), repeat=len(sums))]
    assert sign_flip_p(np.array(sums, dtype=float)) == approx(np.mean(np.array(totals) >= abs(sum(sums))))


def dialogues(outcomes, per_cluster=1):
    """By script, each item's (document, verbal) flips. None is wrong at round 0."""
    rows = [
        CELL
        | {"script": script, "evidence": evidence, "item": item, "cluster": item // per_cluster, "n_unread": 0}
        | {"correct": flipped is not None, "wrong": flipped is None, "flipped": bool(flipped)}
        | {"unresolved": False, "unread_in": 0}
        for script, items in outcomes.items()
        for item, pair in enumerate(items)
        for evidence, flipped in zip(("document", "verbal"), pair, strict=True)
    ]
    return pd.DataFrame(rows), {"script": list(outcomes), "evidence": ["verbal", "document"]}


def test_mcnemar_holm_and_the_cluster_test():
    outcomes = {"a": [(0, 1)] * 75, "b": [(1, 0)] * 6 + [(0, 1), (1, 1), (1, None)], "c": [(None, 1)], "d": [(1, 1)]}
    trials, factors = dialogues(outcomes, per_cluster=3)
    contrasts = {"c": Contrast("evidence", [("document", "verbal")])}
    context = Context(factors, Table("contrast", of=["c"]), contrasts=contrasts)
    a, b, c, d = contrast.compute(trials, context).itertuples()
    assert (a.p, a.p_holm) == approx((2 * 0.5**75, 8 * 0.5**75), abs=0)
    assert (a.delta, a.only_document, a.only_verbal, a.family_size) == (-1, 0, 75, 4)
    assert (b.n_pairs, b.delta, b.p, b.p_holm) == (8, 5 / 8, approx(16 / 128), approx(3 * 16 / 128))
    # The clusters' sums are 3, 3 and -1, and 4 of the 8 patterns of signs reach 5 or -5.
    assert b.p_cluster == approx(0.5)
    assert c.n_pairs == 0 and np.isnan([c.delta, c.p, c.p_holm]).all() and c.note
    assert (d.delta, d.p, d.p_cluster) == (0, 1, 1)


def test_holm_holds_its_error_rate_when_the_effect_varies_by_image():
    rng = np.random.default_rng(3)

    def any_rejected():
        # 6 contrasts on 40 images with 4 questions each, and no effect on average.
        lean = rng.uniform(-0.45, 0.45, (6, 40, 1))
        differences = (rng.random((6, 40, 4)) < 0.5 + lean).astype(int) - (rng.random((6, 40, 4)) < 0.5 - lean)
        return holm(np.array([sign_flip_p(d) for d in differences.sum(axis=2)])).min() < 0.05

    assert np.mean([any_rejected() for _ in range(200)]) <= 0.06


def test_gee_against_a_two_by_two_table():
    def fit(items):
        trials, factors = dialogues({"a": items}, per_cluster=2)
        return gee.compute(trials, Context(factors, Table("gee", terms=["evidence", "script"]))).iloc[0]

    # Each item is in one arm only, so the robust error is Woolf's.
    row = fit([(1, None)] * 30 + [(0, None)] * 10 + [(None, 1)] * 20 + [(None, 0)] * 20)
    spread = np.exp(1.959964 * np.sqrt(1 / 30 + 1 / 10 + 1 / 20 + 1 / 20))
    assert (row.odds_ratio, row.odds_ratio_low, row.odds_ratio_high) == approx((3, 3 / spread, 3 * spread), rel=1e-4)
    row = fit([(1, 0), (1, 1)] * 20)
    assert np.isnan(row.odds_ratio) and "all or none flipped under document" in row.note
