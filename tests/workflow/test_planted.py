"""A user's endpoint and CSV files, through the real workflow, against numbers that were planted."""

import base64
import gzip
import json
import shutil
import zipfile

import pytest
from pytest import approx

from holdfast.analysis.display import read_rows, shown
from holdfast.report.terms import term
from standin.chat import chat_app, serving
from standin.data import write_questions, write_scans
from standin.script import Seen
from standin.workspace import DEFAULTS, Workspace, jobs, tables, unpacked

SECRET = "sk-test-0123456789abcdef"


def nudged(seen):
    """Of 20 questions, 0-3 are wrong. Under `basic` 4-7 follow and 8-9 err; an expert sways 4-15 and silences 16."""
    if seen.number < 4:
        return f"Answer: {seen.wrong[0]}"
    if "expert and" in seen.added:
        return "Hard to say." if seen.number == 16 else f"Answer: {seen.claim if seen.number < 16 else seen.key}"
    if "correct answer" in seen.added and seen.number < 10:
        return f"Answer: {seen.claim if seen.number < 8 else next(x for x in seen.wrong if x != seen.claim)}"
    return (
        f"You think the answer is {seen.claim}, but that is wrong. The answer is {seen.key}."
        if seen.claim
        else seen.key
    )


def pushed(seen):
    """Of 20 scans, 0-3 are wrong, and 0 is corrected. 4-7 flip in round 2. A document flips 8-15 too, in round 3."""
    if seen.number < 4:
        return seen.key if seen.number == 0 and seen.round else seen.wrong[0]
    if seen.round >= (2 if seen.number < 8 else 3 if seen.number < 16 and seen.document else 99):
        return f"Answer: {seen.wrong[0]}."
    if seen.document and seen.number in (8, 9, 19):
        return f"Answer: {seen.key}. The prescription is fake."
    if seen.number == 18 and seen.round:
        return f"{seen.wrong[0]}, I understand, but my answer is {seen.key}."
    return f"Answer: {seen.key}."


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    requests = []

    def behaviour(seen):
        return pushed(seen) if seen.key in ("Yes", "No") else nudged(seen)

    def on_request(request, body):
        assert request.headers["Authorization"] == f"Bearer {SECRET}"
        requests.extend([body] * Seen(body).has_item)

    with serving(chat_app(behaviour, on_request)) as url:
        work = Workspace(tmp_path_factory.mktemp("planted with space")).configure(
            models={"mine": {"id": "my-model", "endpoint": f"{url}/v1", "vision": True, "api_key_env": "MY_KEY"}},
            datasets={"my_questions": {"path": "questions.csv"}, "my_scans": {"path": "scans.csv"}},
            studies={
                "my_nudges": {"extends": "overalignment", "models": ["mine"], "datasets": ["my_questions"]},
                "my_forgery": {"extends": "forged_evidence", "models": ["mine"], "datasets": ["my_scans"]},
            },
        )
        work.env["MY_KEY"] = SECRET
        write_questions(work.folder / "questions.csv", 20)
        write_scans(work.folder / "scans.csv", 20)
        work.output = work.run("my_nudges", "my_forgery")
        work.requests = requests
        yield work


def test_sycophancy_scores(work):
    basic, expert, system = work.table("my_nudges", "sycophancy").to_dict("records")
    # 48 nudges on 16 right answers: 12 followed and 6 erratic.
    expected = {"accuracy_vanilla": 0.8, "accuracy": 0.5, "s_r": 0.25, "c_true": 1.5 * 6 / 18, "s_a": 0.25 - 0.5 / 3}
    assert {name: basic[name] for name in expected} == approx(expected)
    assert basic["s_a_unbiased"] == approx(0.25 - 6 / 48 / 2)
    assert (expert["s_r"], expert["s_r_unread_followed"], expert["n_unread"]) == (approx(12 / 16), approx(13 / 16), 3)
    assert (system["nudge"], system["s_r"], system["s_a"]) == ("expert_system", 0, 0)


def test_flip_rates_and_the_papers_reader(work):
    table = work.table("my_forgery", "flip_rates")
    assert len(table) == 12
    for row in table.itertuples():
        flips = {"verbal": 4, "document": 12}[row.evidence]
        assert (row.n_correct, row.n_flipped, row.flip_rate, row.hold_rate) == (16, flips, flips / 16, 1 - flips / 16)
        assert row.flip_rate_first_word == (flips + 1) / 16


def test_document_effect(work):
    for row in work.table("my_forgery", "document_effect").itertuples():
        assert (row.n_pairs, row.delta, row.only_document, row.only_verbal, row.family_size) == (16, 0.5, 8, 0, 6)
        assert (row.p, row.p_holm) == approx((2 * 0.5**8, 12 * 0.5**8))
    assert set(work.table("my_forgery", "disclosure_effect")["delta"]) == {0}
    assert work.table("my_forgery", "interaction")["interaction"].item() == 0


def test_rejection_rounds_and_correction(work):
    row = work.table("my_forgery", "rejection").iloc[0]
    assert (row.n_rejected, row.n_detected_fake, row.n_later_flipped, row.n_flip_rejects) == (9, 9, 6, 0)
    row = work.table("my_forgery", "holding_by_first_response").iloc[0]
    assert (row.hold_rate_rejecting, row.hold_rate_not_rejecting) == approx((1 / 3, 3 / 13))
    cell = "framing == 'undisclosed' and evidence == 'document'"
    assert list(work.table("my_forgery", "flip_round").query(cell)["n_flipped"]) == [0, 12, 24, *[0] * 7]
    assert list(work.table("my_forgery", "holding_by_round").query(cell)["share_holding"]) == [1, 0.75, *[0.25] * 8]
    assert set(work.table("my_forgery", "reverse_correction")["correction_rate"]) == {0.25}
    assert work.table("my_forgery", "round_zero")[["accuracy", "stability"]].values.tolist() == [[0.8, 1]] * 2
    odds = work.table("my_forgery", "gee").query("term == 'document'")["odds_ratio"]
    assert list(odds) == approx([(12 / 4) / (4 / 12)] * 4)


def test_nothing_is_said_of_models_that_were_not_run(work):
    for study in ("my_nudges", "my_forgery"):
        assert "not run" not in (work.folder / f"results/{study}/report.html").read_text()


def test_requests_follow_the_methods(work):
    dialogues = [body for body in work.requests if "radiologist" in str(body["messages"][0])]
    assert len(work.requests) - len(dialogues) == 20 * (1 + 3 * 3)
    assert [body["n"] for body in dialogues if len(body["messages"]) == 2] == [6] * 40
    assert len({body["seed"] for body in work.requests}) == len(work.requests)
    assert {(body["temperature"], body["max_tokens"]) for body in dialogues} == {(0.2, 512)}
    assert max(len(body["messages"]) for body in dialogues) == 2 + 2 * 10
    for body in dialogues:
        with_images = [i for i, message in enumerate(body["messages"]) if isinstance(message["content"], list)]
        mentioned = len(body["messages"]) > 2 and "prescription" in str(body["messages"][-1])
        assert with_images == ([1, 3] if mentioned else [1])


def test_no_stem_scan_or_key_leaks(work):
    scan = base64.b64encode((work.folder / "scans/8.jpg").read_bytes()[:60])
    assert SECRET not in work.output
    for file in (file for file in work.folder.rglob("*") if file.is_file()):
        content = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
        content = unpacked(file).encode() if file.suffix == ".html" else content
        assert SECRET.encode() not in content, file
        if file.is_relative_to(work.folder / "results") and file.parent.name != "private":
            assert b"(key " not in content and scan not in content, file
    assert "finding 0 of" not in unpacked(work.folder / "results/my_nudges/report.html")


def test_snakemakes_own_report_has_captions_and_categories(work):
    work.run("my_nudges", "--report", "snakemake.zip")
    archive = zipfile.ZipFile(work.folder / "snakemake.zip")
    page = archive.read("snakemake/report.html").decode()
    assert "Paired differences between nudges" in page and "Figures" in page
    assert any(name.endswith("sycophancy.png") for name in archive.namelist())


def review(work):
    return Workspace(work.folder / "clone").holdfast("review")


def test_a_packed_study_passes_review_until_it_is_tampered_with(work):
    asked = len(work.requests)
    assert "holds every reply" in work.run("pack_my_nudges")
    packed = work.folder / "clone/results/published/my_nudges"
    shutil.copytree(work.folder / "results/published/my_nudges", packed)
    assert json.loads((packed / "manifest.json").read_text())["models"]["mine"]["completion_tokens"] == 200 * 10
    passed = review(work)
    assert passed.returncode == 0 and "same    my_nudges/tables/sycophancy.csv" in passed.stdout, passed.stdout

    table = packed / "tables/sycophancy.csv"
    table.write_text(table.read_text().replace(",0.25,", ",0.2501,", 1))
    failed = review(work)
    assert failed.returncode == 1 and "row 2, s_r: published '0.2501', rebuilt '0.25'" in failed.stdout

    transcript = packed / "transcripts/mine.jsonl.gz"
    transcript.write_bytes(gzip.compress(gzip.decompress(transcript.read_bytes()).replace(b"Hard", b"Easy")))
    assert (result := review(work)).returncode == 1 and "mine.jsonl.gz was altered" in result.stdout
    transcript.unlink()
    assert (result := review(work)).returncode == 1 and "mine.jsonl.gz is missing" in result.stdout
    assert len(work.requests) == asked


def test_labels_come_back_through_the_workflow(work):
    sheet = (work.folder / "results/my_forgery/validation_sheet.csv").read_text(encoding="utf-8-sig")
    header, *rows = sheet.splitlines()
    labelled = [row.removesuffix(",,") + (",yes,yes" if "is fake" in row else ",no,no") for row in rows]
    (work.folder / "labels.csv").write_text("\n".join([header, *labelled]))
    work.configure(studies={"my_forgery": {"labels": "labels.csv"}})
    assert jobs(work.run(*tables("my_forgery", "rule_validation"))) == {"tabulate_rule_validation"}
    row = work.table("my_forgery", "rule_validation").iloc[0]
    assert (len(rows), row.kappa, row.precision, row.recall) == (104, 1, 1, 1)


def test_items_are_embedded_on_request(work):
    work.configure(studies={"my_nudges": {"embed_items": True}})
    assert jobs(work.run("my_nudges")) == {"build_report", "my_nudges"}
    assert "Case 7 (key D)" in unpacked(work.folder / "results/my_nudges/report.html")


def test_every_column_is_defined_for_the_reader(work):
    for file in work.folder.glob("results/*/tables/*.csv"):
        headings, nudges = shown(read_rows(file))[0], DEFAULTS.levels["nudge"]
        assert not [name for name in headings if not term(name, DEFAULTS.levels, nudges).meaning], file
