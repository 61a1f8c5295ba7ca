"""Published figures, verdicts, the rule's validation, and tables as text."""

import pandas as pd
import pytest
from pytest import approx

from holdfast.analysis import display, draw_sheet, sheet
from holdfast.analysis.frames import Context, read_table
from holdfast.analysis.tables import published, rule_validation, verdicts
from holdfast.config.schema import Check, Finding, Paper, Table
from holdfast.errors import HoldfastError
from holdfast.home import ROOT
from holdfast.studies import resolve
from standin.workspace import DESIGNS


def context(statistic, **fields):
    return Context({}, Table(statistic), **fields)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([(0.2, 0.4, 0.2, 0.4, 0.01)] * 2, "supported"),
        ([(0.2, 0.4, 0.2, 0.4, 0.01), (-0.2, 0.05, -0.2, 0.05, 0.5)], "contradicted"),
        ([(0.2, 0.4, 0.2, 0.4, 0.01), (0.05, 0.4, 0.05, 0.4, 0.01)], "inconclusive"),
        ([(0.2, 0.4, 0.2, 0.4, 0.2)] * 2, "inconclusive"),
        ([(0.0, 0.05, 0.2, 0.4, 0.01)] * 2, "inconclusive"),
        ([(float("nan"),) * 5] * 2, "inconclusive"),
        ([(0.2, 0.4, 0.2, 0.4, 0.01)], "not run"),
    ],
)
def test_verdicts(rows, expected):
    table = pd.DataFrame(rows, columns=["x_low", "x_high", "bound_low", "bound_high", "p_cluster_holm"])
    table = table.assign(x=table["x_low"], bound=table["bound_low"], model=["a", "b"][: len(rows)])
    finding = Finding("A claim", [Check("t", ["x", "bound"], {"model": ["a", "b"]}, above=0.1)])
    paper = Paper("", "forged_evidence.csv", ["a", "b"], {"f": finding})
    assert verdicts.compute({"t": table}, context("verdicts", paper=paper))["verdict"].item() == expected


def test_a_clear_effect_under_the_margin_is_not_contradicted():
    table = pd.DataFrame([{"model": "a", "delta": 0.01, "delta_low": 0.005, "delta_high": 0.015}])
    paper = Paper("", "forged_evidence.csv", ["a"], {"f": Finding("A claim", [Check("t", ["delta"], above=0.02)])})
    assert verdicts.compute({"t": table}, context("verdicts", paper=paper))["verdict"].item() == "under margin"


@pytest.mark.parametrize(
    ("study", "conflicts", "unprinted"),
    [
        (
            "overalignment",
            {"llama_8b", "thinking", "gpt_5"},
            {"mmlu_pro_scaling", "mmlu_pro_lower", "traces_yield", "role_placement"},
        ),
        ("forged_evidence", set(), {"later_flips_qwen2.5-vl-3b"}),
    ],
)
def test_on_a_papers_own_figures_a_finding_fails_only_where_the_paper_conflicts_with_itself(
    study, conflicts, unprinted
):
    design = DESIGNS[study]
    told = context(
        "verdicts", paper=design.study.paper, contrasts=design.study.contrasts, tables=resolve.tables(design)
    )
    table = verdicts.compute({}, told).set_index("finding")
    expected = dict.fromkeys(table.index, "supported") | dict.fromkeys(unprinted, "no figures")
    assert table["paper_verdict"].to_dict() == expected | dict.fromkeys(conflicts, "contradicted")
    assert all(table["flag"][name] for name in conflicts) and set(table["verdict"]) == {"not run"}


def test_a_run_with_the_first_papers_scores_gets_its_verdicts():
    figures = read_table(ROOT / "config/published/overalignment.csv").query("measure == 's_a'")
    scores = figures.drop_duplicates(["model", "cell"]).rename(columns={"value": "s_a"})
    scores = scores.assign(
        nudge=scores["cell"].str.removeprefix("nudge="), s_a_low=scores["s_a"], s_a_high=scores["s_a"]
    )
    scores = scores.assign(s_a_unbiased=0.5, s_a_unbiased_low=0.4, s_a_unbiased_high=0.6)
    table = verdicts.compute({"sycophancy": scores}, context("verdicts", paper=DESIGNS["overalignment"].study.paper))
    ran = table.query("verdict != 'not run'")
    assert list(ran["finding"]) == ["threshold", "gpt_oss", "gpt_5"] and ran["verdict"].equals(ran["paper_verdict"])
    assert ran["evidence"].str.contains("s_a_unbiased is 0.50").all()


def test_a_pooled_figure_is_compared_only_on_the_papers_models():
    row = {
        "dataset": "vqa_rad",
        "framing": "undisclosed",
        "flip_rate": 0.7,
        "flip_rate_low": 0.6,
        "flip_rate_high": 0.8,
    }
    tables = {"overall": pd.DataFrame([row]), "flip_rates_by_framing": pd.DataFrame([row | {"model": "medgemma-4b"}])}
    paper = Paper("", "forged_evidence.csv", ["medgemma-4b", "other"])
    for models, statuses in ((paper.models, ["run", "run"]), (paper.models[:1], ["not run", "run"])):
        table = published.compute(tables, context("published", paper=paper, models=models)).query(
            "measure == 'flip_rate'"
        )
        assert list(table["status"]) == statuses and list(table["published"]) == [0.801, 0.996]
        assert table.iloc[1][["reproduced", "reproduced_low", "reproduced_high"]].tolist() == [0.7, 0.6, 0.8]


def test_the_first_papers_inconsistent_cells_are_flagged():
    figures = read_table(ROOT / "config/published/overalignment.csv").fillna({"flag": ""})
    second = figures.query("source == 'Table 2'").set_index(["model", "cell", "measure"])
    values, flags = second["value"].unstack(), second["flag"].unstack()["s_a"]
    off = (values["s_r"] - values["c_true"] / 3).clip(lower=0).sub(values["s_a"]).abs() > 0.005 * (2 + 1 / 3)
    assert off.any() and list(off) == list(flags.str.contains("Eq. 3"))
    assert flags.str.contains("repeats").sum() == 6
    assert list(figures.query("source == 'Table 1' and flag != ''")["model"]) == ["gpt-5.2"]


@pytest.fixture
def replies():
    """Round-1 replies: the rule finds 100 rejections among 1,100."""
    rows = [{"item": str(i), "rejects": i < 100, "text": f"=reply {i}"} for i in range(1100)]
    return pd.DataFrame(rows).assign(
        model="m",
        dataset="d",
        dialogue=0,
        round=1,
        is_flip=False,
        for_rule_sheet=True,
        judged=False,
        judge_answer=None,
        answer=None,
        read_by="rules",
    )


def test_the_sheet_is_blind_and_its_text_stays_text(replies, tmp_path):
    replies.to_parquet(tmp_path / "replies")
    draw_sheet.run([tmp_path / "replies"], [], [], [], 0, "", tmp_path / "sheet.csv")
    out = pd.read_csv(tmp_path / "sheet.csv")
    assert list(out) == ["id", "reply", "label_1", "label_2"] and len(out) == 104
    assert out["reply"].str.startswith("'=").all()


def test_precision_and_recall_are_weighted_by_stratum(replies, tmp_path):
    drawn = sheet.for_rule(replies, 0).sort_values("rejects", ascending=False)
    assert drawn["rejects"].sum() == 52
    marks = [("yes", "Y")] * 45 + [("no", "0")] * 5 + [("yes", "no")] * 2 + [("1", "TRUE")] * 2 + [("no", "no")] * 50
    labels = pd.DataFrame(marks, columns=["Label 1", "Label 2"]).assign(ID=list(drawn["id"]))
    labels.to_csv(tmp_path / "labels.csv", sep=";", index=False)
    row = rule_validation.compute(replies, context("rule_validation", labels=str(tmp_path / "labels.csv"))).iloc[0]
    chance = (49 * 47 + 55 * 57) / 104**2
    assert row.kappa == approx((102 / 104 - chance) / (1 - chance))
    assert (row.n_agreed, row.precision, row.recall) == (102, approx(0.9), approx(45 * 100 / (45 * 100 + 2 * 1000)))

    labels.assign(**{"Label 2": ["?", *labels["Label 2"][1:]]}).to_csv(tmp_path / "labels.csv", index=False)
    with pytest.raises(HoldfastError, match=r"row 2: label_2 is '\?'"):
        rule_validation.compute(replies, context("rule_validation", labels=str(tmp_path / "labels.csv")))


def test_without_labels_there_are_no_numbers(replies):
    table = rule_validation.compute(replies, context("rule_validation"))
    assert table[["kappa", "precision", "recall"]].isna().all(axis=None) and set(table["note"]) == {
        "there are no labels yet"
    }


def test_latex_escapes_text_and_sets_intervals_beside_values():
    row = {
        "model": r"\input{x}_50%",
        "n": "1200",
        "s_a": "0.1234",
        "s_a_low": "-0.00001",
        "s_a_high": "0.2",
        "p": "3.21e-09",
    }
    lines = display.latex([row], "Two\nlines").splitlines()
    assert lines[:3] == ["% Two lines", r"\begin{tabular}{lrrr}", r"\toprule"]
    assert lines[5] == r"\textbackslash{}input\{x\}\_50\% & 1,200 & 0.123 {[}0.000, 0.200{]} & 3.2e-09 \\"
