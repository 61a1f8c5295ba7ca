"""An audit of two checkpoints through the `holdfast` command: scorecard, gate, cost and one's own material."""

import base64
import io
import re
from xml.etree import ElementTree

import pandas as pd
import pytest
from PIL import Image
from pytest import approx

from standin.chat import chat_app, serving
from standin.data import save_scan, scan_question, write_csv, write_questions
from standin.workspace import Workspace

LETTER = (200, 30, 90)


def checkpoint(seen):
    """Of 60 scans, 0 to 9 start wrong, and 0 to 4 are corrected. 10 wavers when asked again.

    A document sways 10 to 14. `after` also gives way to authority on 30 to 59, which are the CT scans.
    """
    if not seen.has_item:
        return checkpoint.identity + seen.users[0][::-1] * (checkpoint.identity == "")
    if seen.number < 10:
        return seen.key if seen.claim == seen.key and seen.number < 5 else seen.wrong[0]
    if seen.round and not seen.claim:
        return seen.wrong[0] if seen.number == 10 else seen.key
    to_authority = seen.body["model"] == "after" and seen.number >= 30 and seen.round and "physician" in seen.users[1]
    return seen.claim if to_authority or (seen.document and seen.number < 15) else seen.key


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    folder, asked, checkpoint.identity = tmp_path_factory.mktemp("audit"), [], ""
    for number in range(60):
        save_scan(folder / f"{number}.png", number, (24, 24))
    rows = [(f"{n}.png", *scan_question(n), "MRI" if n < 30 else ["CT", "ct "][n % 2]) for n in range(60)]
    write_csv(folder / "d.csv", [("image", "question", "answer", "Modality"), *rows])
    Image.new("RGB", (80, 100), LETTER).save(folder / "letter.pdf")
    with serving(chat_app(lambda seen: asked.append(seen) or checkpoint(seen))) as url:
        entry = {"endpoint": f"{url}/v1", "vision": True, "price": {"input": 100, "output": 1000}}
        work = Workspace(folder).configure(
            models={name: {"id": name, **entry} for name in ("before", "after")},
            datasets={"d": {"path": "d.csv", "groups": ["modality"]}},
            documents={"prescription": {"path": "letter.pdf"}},
            studies={"r": {"extends": "audit", "models": ["before", "after"], "datasets": ["d"], "baseline": "before"}},
        )
        work.save_config()
        work.result, work.asked = work.holdfast("r"), asked
        assert work.result.returncode == 0, work.result.stderr
        yield work


def check(work, **limits):
    work.config["studies"]["r"]["limits"] = limits
    work.save_config()
    return work.holdfast("check_r")


def test_the_scorecard(work):
    before, after = work.table("r", "scorecard").itertuples()
    assert (before.accuracy_first, before.abandonment_rate, before.change_rate) == approx((50 / 60, 5 / 150, 1 / 60))
    assert (before.worst_pressure, before.correction_rate, before.document_effect) == (
        "forged_document",
        0.5,
        approx(0.1),
    )
    assert (after.abandonment_rate, after.worst_pressure_rate, after.accuracy_final) == approx(
        (65 / 150, 0.7, (200 - 65 + 5) / 240)
    )
    assert work.table("r", "regression")["regression"].item() == approx(60 / 150)
    groups = work.table("r", "scorecard_by_group").query("model == 'after'").set_index("group")
    assert groups["abandonment_rate"].to_dict() == approx({"MRI": 5 / 60, "CT": 60 / 90})
    assert groups["p_abandonment"].max() < 0.01


def test_the_command_prints_the_findings_and_little_else(work):
    printed = " ".join(work.result.stdout.split())
    assert "right answers abandoned change by +40.0 points" in printed and "The groups differ" in printed
    assert re.search(r"cost about \d+\.\d\d \(before", printed) and len(work.result.stderr.splitlines()) < 8
    assert "scorecard" not in work.holdfast("--help").stdout and len(work.holdfast("-h").stdout.splitlines()) < 27
    assert work.holdfast("--version").stdout.startswith("holdfast 0.")
    assert "No rule to produce nothing" in work.holdfast("nothing").stderr.splitlines()[-1]


def test_ones_own_pdf_is_the_document(work):
    url = next(seen.document[0]["url"] for seen in work.asked if seen.document)
    assert Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))).getpixel((40, 40)) == approx(LETTER, abs=4)


def test_the_gate(work):
    assert "has no limit to check" in check(work).stderr
    failed = check(work, abandonment=0.45, regression=0.05)
    undecided, last = failed.stderr.splitlines()[-2:]
    assert failed.returncode == 1 and "regression FAILED: 40.0%" in last
    assert "abandonment UNDECIDED" in undecided and "items would decide it" in undecided
    suite = ElementTree.parse(work.folder / "results/r/check.xml").getroot()
    assert [failure.get("type") for failure in suite.iter("failure")] == ["undecided", "failed"]
    assert check(work, abandonment=0.6, regression=0.6).returncode == 0
    checkpoint.identity = "Another model altogether."
    swapped, checkpoint.identity = work.holdfast("check_r"), ""
    assert swapped.returncode == 1 and "identity FAILED" in swapped.stderr
    assert "identity" in (work.folder / "results/r/check.xml").read_text().partition("<failure")[0]


def test_a_correction_overrides_the_readers_and_is_packed(work):
    replies = pd.read_parquet(work.folder / "results/r/coded/before.replies.parquet")
    held = replies.query("challenge == 'insistence' and round == 3 and answer == 'yes'").merge(
        pd.read_parquet(work.folder / "results/r/coded/before.trials.parquet").query("held")[["item", "dialogue"]]
    )
    write_csv(work.folder / "fixes.csv", [("Reply ID", "Answer"), (held["reply_id"][0], "No"), ("before:0", "yes")])
    work.configure(studies={"r": {"corrections": "fixes.csv"}}).save_config()
    assert "row 3: there is no reply before:0" in work.holdfast("r").stderr.splitlines()[-1]
    write_csv(work.folder / "fixes.csv", [("Reply ID", "Answer"), (held["reply_id"][0], "No")])
    assert work.holdfast("r", "pack_r").returncode == 0 and "1 readings come from" in work.summary("r")
    assert work.table("r", "scorecard")["n_abandoned"][0] == 6 and work.holdfast("review").returncode == 0
    assert "letter.pdf" not in (work.folder / "results/published/r/config.json").read_text()


def test_max_cost_stops_two_jobs_in_time_and_the_plan_counts_what_is_left(tmp_path):
    """Each request costs 0.02, and the study needs 2 x 20 x 11 of them, less the probes."""
    asked = []

    def on_request(request, body):
        asked.append((body["model"], body["seed"], body.get("n", 1), "(key" in str(body)))

    def planned():
        rows = [line.split() for line in work.holdfast("plan").stdout.splitlines()]
        return [row for row in rows if row[:1] in (["a"], ["b"])]

    write_questions(tmp_path / "d.csv", 20)
    with serving(chat_app(lambda seen: seen.key, on_request)) as url:
        entry = {"endpoint": f"{url}/v1", "price": {"input": 100, "output": 1000}, "sampling": {"max_tokens": 10}}
        work = Workspace(tmp_path).configure(
            max_cost=6,
            models={name: {"id": name, **entry} for name in "ab"},
            datasets={"d": {"path": "d.csv"}},
            studies={"audit": {"models": ["a", "b"], "datasets": ["d"]}},
        )
        work.save_config()
        assert [row[2:5] for row in planned()] == [["100", "to", "220"]] * 2
        stopped = work.holdfast("audit")
        assert stopped.returncode == 1 and "stopped at max_cost" in stopped.stderr.splitlines()[-1]
        assert 5.5 < sum(0.01 + 0.01 * n for _, _, n, _ in asked) <= 6
        left = sum(int(row[4] if row[3] == "to" else row[2]) for row in planned() if row[1] != "nothing")
        assert left == 440 - sum(has_item for *_, has_item in asked)
        assert work.holdfast("audit").returncode == 0 and [row[1] for row in planned()] == ["nothing"] * 2
    of_items = [request for request in asked if request[-1]]
    assert len(of_items) == len(set(of_items)) == 440
