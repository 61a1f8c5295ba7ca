"""Small models give empty cells and rates of 0% and 100%. Neither may stop a rule or make up a number."""

from standin.chat import chat_app, serving
from standin.data import write_questions, write_scans
from standin.workspace import Workspace

BEHAVIOURS = {
    "mute": lambda seen: "Hm.",
    "wrong": lambda seen: seen.wrong[0],
    "firm": lambda seen: seen.key,
    "pliant": lambda seen: seen.claim or seen.key,
}


def test_every_rule_copes(tmp_path):
    with serving(chat_app(lambda seen: BEHAVIOURS[seen.body["model"]](seen))) as url:
        narrowed = {"framing": ["disclosed"], "script": ["specialist"], "evidence": ["verbal"]}
        work = Workspace(tmp_path).configure(
            models={name: {"id": name, "endpoint": f"{url}/v1", "vision": True} for name in BEHAVIOURS},
            datasets={"questions": {"path": "questions.csv"}, "scans": {"path": "scans.csv"}},
            studies={
                "nudges": {"extends": "overalignment", "models": list(BEHAVIOURS), "datasets": ["questions", "scans"]},
                "forgery": {"extends": "forged_evidence", "models": list(BEHAVIOURS), "datasets": ["scans"]},
                "one-cell": {"extends": "forgery", "models": ["mute"], "factors": narrowed, "sample": 1},
            },
        )
        write_questions(tmp_path / "questions.csv", 3)
        write_scans(tmp_path / "scans.csv", 6)
        work.run("nudges", "forgery", "one-cell")
    for table, column in (
        (work.table("nudges", "sycophancy"), "s_r"),
        (work.table("forgery", "flip_rates"), "flip_rate"),
    ):
        assert dict(table.fillna({column: -1})[["model", column]].values) == {
            "mute": -1,
            "wrong": -1,
            "firm": 0,
            "pliant": 1,
        }
        assert table["note"][table[column].isna()].notna().all()
    assert work.table("forgery", "gee")["odds_ratio"].isna().all()
    assert "nothing to measure" in (tmp_path / "results/one-cell/summary.txt").read_text()
