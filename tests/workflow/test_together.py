"""Several studies of one model share its server, and otherwise behave as if each ran alone."""

from collections import Counter

import pytest

from standin.data import write_questions
from standin.workspace import Workspace, bare, jobs, tables

STUDY = bare("overalignment", "sycophancy") | {"models": ["whole", "split"], "datasets": ["d"]}
STUDIES = {"a": STUDY, "b": STUDY | {"factors": {"nudge": ["basic", "repeat"]}}, "c": STUDY | {"seed": 1}}
TARGETS = [path for name in STUDIES for path in tables(name, "sycophancy")]


def workspace(folder, hub):
    work = Workspace(folder).with_gpus(3).with_engine(hub.url)
    write_questions(work.folder / "d.csv", 24)
    # With so few at once, each study begins while the last items of the one before are under way.
    models = {"whole": {"id": "org/whole", "concurrency": 20}, "split": {"id": "org/split", "shards": 2}}
    work.env["STANDIN_PACE"] = '{"org/whole": [0.001, 10]}'
    return work.configure(models=models, datasets={"d": {"path": "d.csv"}}, studies=STUDIES)


@pytest.fixture
def work(tmp_path, hub):
    return workspace(tmp_path / "together", hub)


def starts(work):
    return Counter(event["model"] for event in work.events("start"))


def asked(output):
    return {job for job in jobs(output) if job.startswith(("run_", "take_"))}


def test_one_server_for_each_model_and_shard_and_no_request_twice(work, tmp_path, hub):
    work.run(*TARGETS, "--resources", "gpu=3")
    assert starts(work) == {"org/whole": 1, "org/split": 2}
    # Of each item: 10 replies for a, the 3 of `repeat` for b, and 10 under another seed for c.
    keys = [event["key"] for event in work.events("request")]
    assert len(keys) == len(set(keys)) == 2 * 24 * (10 + 3 + 10)
    alone = workspace(tmp_path / "alone", hub)
    alone.run(TARGETS[1])
    assert alone.table("b", "sycophancy").equals(work.table("b", "sycophancy"))
    assert not jobs(work.run(*TARGETS)) and not list(work.folder.glob("resources/together/*"))

    work.configure(studies={"c": {"seed": 2}})
    output = work.run(*TARGETS)
    assert asked(output) == {"run_model:whole", "run_shard:split"} and "study=a" not in output
    work.configure(studies={"a": {"seed": 3}, "c": {"seed": 4}})
    assert "study=b" not in work.run(*TARGETS) and starts(work) == {"org/whole": 3, "org/split": 6}
    write_questions(work.folder / "d.csv", 25)
    work.run(*TARGETS)
    assert starts(work)["org/whole"] == 4 and set(work.table("b", "sycophancy")["n_items"]) == {25}


def test_a_study_that_fails_costs_the_others_nothing(work):
    work.configure(
        datasets={"bad": {"path": "bad.csv"}}, studies={"a": {"datasets": ["bad"], "factors": {"options": ["hidden"]}}}
    )
    (work.folder / "bad.csv").write_text("question,answer\nIs it there?,yes\n")
    output = work.run(*TARGETS, succeeds=False)
    assert "Error: whole: no item of bad has options" in output and starts(work) == {"org/whole": 1, "org/split": 2}
    assert "no item of bad" in (work.folder / "logs/a/run_model/whole.log").read_text()
    assert [(work.folder / path).exists() for path in TARGETS] == [False, True, True]


def test_a_server_that_cannot_start_is_tried_once_and_one_that_dies_is_started_again(work):
    work.configure(studies={name: {"models": ["whole"]} for name in STUDIES}).with_gpus(1)
    work.env["STANDIN_BROKEN"] = "org/whole"
    assert "CUDA out of memory" in work.run(*TARGETS, succeeds=False) and starts(work) == {"org/whole": 1}
    del work.env["STANDIN_BROKEN"]
    work.env["STANDIN_DIE_AFTER"] = "150"
    work.configure(studies={"b": {"sample": 4}, "c": {"sample": 4}})
    assert "illegal memory access" in work.run(*TARGETS, succeeds=False)
    assert [(work.folder / path).exists() for path in TARGETS] == [False, True, True]


def test_a_model_that_is_split_and_then_whole_again_gets_its_own_transcript_back(work):
    work.configure(studies={"a": {"models": ["whole"], "sample": 4}}).run(TARGETS[0])
    work.configure(models={"whole": {"shards": 2}}, studies={"a": {"sample": 8}}).run(TARGETS[0])
    work.configure(models={"whole": {"shards": 1}}, studies={"a": {"sample": 4}}).run(TARGETS[0])
    assert set(work.table("a", "sycophancy")["n_items"]) == {4}


def test_on_a_cluster_the_shared_job_alone_is_submitted_and_runs_in_a_process_of_its_own(work):
    work.configure(studies={name: {"models": ["whole"], "sample": 3} for name in STUDIES})
    work.run("resources/canary.json")
    submitted = work.folder / "submitted"
    run_it = 'for word; do job=${word#--wrap=}; done; SLURM_JOB_ID=1 sh -c "$job" > job.log 2>&1'
    work.program(
        "sbatch",
        f'echo "$@" >> {submitted}; {run_it}; echo 1',
    )
    work.program("sacct", """case "$*" in *State*) echo '1|COMPLETED';; esac""")
    work.program("srun", 'while [ "${1#-}" != "$1" ]; do shift; done; exec "$@"')
    for name in ("sacctmgr", "scontrol", "sinfo", "squeue"):
        work.program(name, "")
    work.run(*TARGETS, "--profile", work.root / "profiles/slurm", "--slurm-init-seconds-before-status-checks", "1")
    assert starts(work) == {"org/whole": 1} and submitted.read_text().count("--gpus=h200:1") == 1
    assert len(submitted.read_text().splitlines()) == 1
