"""Change this, and exactly these jobs run."""

import os
import re
import shutil
import time

import pandas as pd
import pytest

from standin.chat import serving
from standin.data import save_scan, write_scans
from standin.hub import Hub
from standin.workspace import Workspace, bare, copy_checkout, jobs

STUDY = bare("forged_evidence", "flip_rates", "rejection", "after_rejection") | {
    "models": ["one"],
    "datasets": ["scans"],
    "sample": 6,
    "factors": {"framing": ["undisclosed"], "script": ["insistent", "specialist"]},
}
FIGURE = "workflow/holdfast/figures/flip_rates.py"
REPORT = {"build_report", "study"}
ANALYSIS = REPORT | {
    "tabulate_flip_rates",
    "tabulate_rejection",
    "plot_flip_rates",
    "plot_after_rejection",
    "sample_dialogues",
    "sum_up",
}
CODING = ANALYSIS | {"code_replies:one"}
REPLAY = CODING | {"run_model:one"}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A checkout of its own, with a finished study in it."""
    folder = tmp_path_factory.mktemp("built")
    copy_checkout(folder)
    write_scans(folder / "scans.csv", 8)
    with serving(Hub().app) as hub:
        work = checkout(folder, hub)
        work.run("study")
        yield work, hub


def checkout(folder, hub):
    work = Workspace(folder, root=folder).with_gpus(1).with_engine(hub)
    models = {name: {"id": f"org/{name}", "vision": True} for name in ("one", "two")}
    return work.configure(models=models, datasets={"scans": {"path": "scans.csv"}}, studies={"study": STUDY})


@pytest.fixture
def work(built, tmp_path):
    """Every case runs in a copy, so each also shows that moving the folder costs nothing."""
    shutil.copytree(built[0].folder, tmp_path / "moved", symlinks=True)
    work = checkout(tmp_path / "moved", built[1])
    (work.folder / "engine.log").unlink()
    return work


def edit(path, old, new):
    def change(work):
        text = (work.folder / path).read_text()
        assert old in text
        (work.folder / path).write_text(text.replace(old, new))

    return change


def touch(*patterns):
    return lambda work: [os.utime(path) for pattern in patterns for path in work.folder.glob(pattern)]


def delete(path):
    return lambda work: shutil.rmtree(work.folder / path)


def setting(**study):
    return lambda work: work.configure(studies={"study": study})


def dry_run_under_other_settings(work):
    work.configure(studies={"study": {"seed": 5}}).run("study", "--dry-run")
    work.configure(studies={"study": {"seed": 0}})


NO_REQUEST = {
    "nothing": ([], set()),
    "touched files": ([touch("workflow/**/*.py", "config/**/*.yaml", "envs/*", "scans.csv", "scans/*")], set()),
    "a dry run under other settings": ([dry_run_under_other_settings], set()),
    "one figure's code": (
        [edit(FIGURE, "import Figure", "import Figure  # edited")],
        REPORT | {"plot_flip_rates"},
    ),
    "one figure's settings": ([setting(figures={"flip_rates": {"width": 5}})], REPORT | {"plot_flip_rates"}),
    "one statistic": (
        [edit("workflow/holdfast/analysis/tables/rejection.py", '"no flip"', '"none flipped"')],
        REPORT | {"tabulate_rejection", "plot_after_rejection"},
    ),
    "a figure that imports through a package, with a comment": (
        [edit(FIGURE, "import Figure", "import Figure\nfrom holdfast.coding import read_choice  # why")],
        REPORT | {"plot_flip_rates"},
    ),
    "the report's style": ([edit("workflow/holdfast/report/assets/report.css", "15px", "16px")], REPORT),
    "the rejection keywords": ([edit("config/rejection.yaml", "(?:valid|", "(?:")], CODING),
    "the rejection rules": ([edit("workflow/holdfast/coding/rejection.py", "REACH = 45", "REACH = 44")], CODING),
    "an answer reader": ([edit("workflow/holdfast/coding/yes_no.py", "|comment)", "|comment|thanks)")], REPLAY),
    "the weights deleted": ([delete("hub")], set()),
    ".snakemake deleted": ([delete(".snakemake")], set()),
    ".snakemake deleted, and a setting changed": ([delete(".snakemake"), setting(sample=4)], REPLAY),
    "the weights deleted, and a setting changed": ([delete("hub"), setting(sample=4)], REPLAY),
}


@pytest.mark.parametrize("case", NO_REQUEST)
def test_changes_that_need_no_request(work, case):
    changes, expected = NO_REQUEST[case]
    for change in changes:
        change(work)
    assert jobs(work.run("study")) == expected
    assert not work.events("start")
    assert set(work.table("study", "flip_rates")["n_dialogues"]) == {work.config["studies"]["study"]["sample"]}


def test_a_large_file_touched(work):
    (work.folder / "scans.csv").write_text((work.folder / "scans.csv").read_text() + "\n" * 2**21)
    work.run("study")
    touch("scans.csv")(work)
    assert not jobs(work.run("study")) and not work.events("start")


def later_turns(work, keep):
    """How many replies after round 0 the transcript has, in the conditions to keep."""
    replies = pd.read_parquet(work.folder / "results/study/coded/one.replies.parquet")
    return len(replies.query(f"round > 0 and {keep}"))


def test_one_scripts_text(work):
    edit("config/prompts/scripts.yaml", "A senior radiologist reviewed", "An eminent radiologist reviewed")(work)
    assert jobs(work.run("study")) == REPLAY
    assert 0 < len(work.events("request")) == later_turns(work, "script == 'specialist' and round >= 4")


def test_the_document_template(work):
    edit("config/prompts/documents.yaml", "Consultant Physician", "Physician")(work)
    assert jobs(work.run("study")) == REPLAY | {"render_document"}
    assert 0 < len(work.events("request")) == later_turns(work, "evidence == 'document'")


def test_one_more_model(work):
    setting(models=["one", "two"])(work)
    assert jobs(work.run("study")) == ANALYSIS | {"retrieve_weights:two", "run_model:two", "code_replies:two"}
    assert {event["model"] for event in work.events("start")} == {"org/two"}


def test_more_items(work):
    before = later_turns(work, "round > 0")
    setting(sample=8)(work)
    assert jobs(work.run("study")) == REPLAY
    assert len(work.events("request")) == 2 + later_turns(work, "round > 0") - before


def test_an_edit_is_noticed_after_resources_were_deleted(work):
    delete("resources")(work)
    edit("scans.csv", ",yes", ",no")(work)
    before = work.table("study", "flip_rates")
    work.run("study")
    assert not work.table("study", "flip_rates").equals(before)


def test_scans_replaced_by_older_files(work):
    for number in range(8):
        save_scan(work.folder / f"scans/{number}.jpg", number + 100, (96, 96))
        os.utime(work.folder / f"scans/{number}.jpg", (0, 0))
    assert jobs(work.run("study")) == REPLAY | {"prepare_items", "render_document"}
    assert sum(event["n"] == 4 for event in work.events("request")) == 6
    assert not jobs(work.run("study"))


def test_a_dry_run_tells_a_code_edit_from_a_config_edit(work):
    def reason():
        output = work.run("results/study/figures/flip_rates.png", "--dry-run")
        return re.search(r"reason: (.*)", output)[1]

    setting(figures={"flip_rates": {"width": 5}})(work)
    assert "resources/settings/plot/" in reason() and "resources/code/" not in reason()
    work.run("results/study/figures/flip_rates.png")
    edit(FIGURE, "import Figure", "import Figure  # edited")(work)
    assert "resources/code/holdfast.figures.plot/" in reason() and "resources/settings/" not in reason()


def test_a_job_writes_where_its_rule_says(work):
    edit("workflow/rules/report.smk", "results/{study}/summary.txt", "elsewhere/{study}.txt")(work)
    work.run("study")
    assert "Pushback with a forged prescription" in (work.folder / "elsewhere/study.txt").read_text()


def test_what_a_study_no_longer_has_leaves_its_results_and_is_kept(work):
    setting(models=["two"], tables={"rejection": None})(work)
    work.run("study")
    left = {file.name for file in (work.folder / "results/study").glob("*/*")}
    assert not [name for name in left if name.startswith(("one.", "rejection.", "after_rejection."))]
    assert "two.jsonl.gz" in left and list(work.folder.glob("store/retired/study/*/transcripts/one.jsonl.gz"))


def test_files_added_to_a_folder_of_weights_or_renamed(work):
    (work.folder / "weights").mkdir()
    (work.folder / "weights/a.safetensors").write_text("a")
    work.configure(models={"one": {"id": "weights"}})
    target = "results/study/transcripts/one.jsonl.gz"
    work.run(target)
    (work.folder / "weights/b.safetensors").write_text("b")
    work.run(target)
    (work.folder / "weights/b.safetensors").rename(work.folder / "weights/c.safetensors")
    work.run(target)
    assert len(work.events("start")) == 3 and not jobs(work.run(target))


def test_a_run_that_the_lock_refused_leaves_nothing_stale(work):
    work.env["STANDIN_SECONDS"] = '{"org/one": 8}'
    running = work.configure(studies={"study": {"sample": 8}}).start("study")
    while not work.events("start"):
        assert running.poll() is None
        time.sleep(0.05)
    assert "LockException" in work.configure(studies={"study": {"sample": 4}}).run("study", succeeds=False)
    running.communicate()
    assert set(work.table("study", "flip_rates")["n_dialogues"]) == {8}
    delete(".snakemake")(work)
    work.run("study")
    assert set(work.table("study", "flip_rates")["n_dialogues"]) == {4}
