"""Real processes are interrupted, and the same command then finishes without paying twice."""

import os
import resource
import shutil
import signal
import time

import pandas as pd
import psutil
import pytest

from standin.chat import serving
from standin.data import write_questions
from standin.hub import Hub
from standin.workspace import Workspace, tables

TARGET = tables("study", "sycophancy")
REQUESTS, ANSWERED, IN_FLIGHT = 200, 70, 8


def study(folder, hub):
    work = Workspace(folder).with_gpus(1).with_engine(hub)
    write_questions(work.folder / "questions.csv", 20)
    return work.configure(
        models={"model": {"id": "org/model", "concurrency": IN_FLIGHT}},
        datasets={"questions": {"path": "questions.csv"}},
        studies={"study": {"extends": "overalignment", "models": ["model"], "datasets": ["questions"]}},
    )


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    with serving(Hub().app) as hub:
        work = study(tmp_path_factory.mktemp("undisturbed"), hub)
        work.run(*TARGET)
    assert len(work.events("request")) == REQUESTS
    return work.table("study", "sycophancy")


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def job_of(process):
    """The launcher forks one child for each job."""
    (launcher,) = (child for child in psutil.Process(process.pid).children() if "holdfast.step" in child.cmdline())
    (job,) = (child for child in launcher.children() if child.children())
    return job


def no_server_is_left(work):
    until(lambda: not any(running(event[who]) for event in work.events("start") for who in ("pid", "worker")))


def finishes(work, undisturbed, repeated):
    """The one device is needed again, so this also shows that its lease was given up."""
    no_server_is_left(work)
    work.env = {name: value for name, value in work.env.items() if not name.endswith("_AFTER")}
    work.run(*TARGET)
    no_server_is_left(work)
    pd.testing.assert_frame_equal(work.table("study", "sycophancy"), undisturbed, check_exact=True)
    assert REQUESTS <= len(work.events("request")) <= REQUESTS + repeated


@pytest.mark.parametrize("victim", ["ctrl-c", "snakemake", "job", "everything"])
def test_an_interrupted_run(tmp_path, hub, undisturbed, victim):
    work = study(tmp_path, hub.url)
    work.env["STANDIN_STALL_AFTER"] = str(ANSWERED)
    process = work.start(*TARGET, start_new_session=True)
    until(lambda: len(work.events("stalled")) == IN_FLIGHT)
    job = job_of(process)
    if victim in ("ctrl-c", "everything"):
        os.killpg(process.pid, signal.SIGINT if victim == "ctrl-c" else signal.SIGKILL)
    else:
        os.kill(process.pid if victim == "snakemake" else job.pid, signal.SIGKILL)
    process.communicate()
    assert process.returncode != 0
    if victim in ("snakemake", "everything"):
        work.run(*TARGET, "--unlock")
    finishes(work, undisturbed, repeated=0)


def test_a_server_that_dies(tmp_path, hub, undisturbed):
    work = study(tmp_path, hub.url)
    work.env["STANDIN_DIE_AFTER"] = str(ANSWERED)
    assert "RuntimeError: CUDA error: an illegal memory access" in work.run(*TARGET, succeeds=False)
    finishes(work, undisturbed, repeated=IN_FLIGHT)


def test_a_torn_last_record(tmp_path, hub, undisturbed):
    work = study(tmp_path, hub.url)
    work.run(*TARGET)
    (segment,) = work.folder.glob("store/replies/*/*.jsonl")
    segment.write_bytes(segment.read_bytes()[:-25])
    shutil.rmtree(work.folder / "results")
    finishes(work, undisturbed, repeated=1)
    assert len(work.events("request")) == REQUESTS + 1


def test_a_full_disk(tmp_path, hub, undisturbed):
    """A limit on the job's file size gives a short write and then an error, as a full disk does, without root."""
    work = study(tmp_path, hub.url)
    work.env["STANDIN_SECONDS"] = '{"org/model": 2}'
    process = work.start(*TARGET)
    until(lambda: work.events("start"))
    job = job_of(process)
    job.rlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))
    output, _ = process.communicate()
    assert process.returncode != 0 and "Error: model: [Errno 27] File too large" in output
    finishes(work, undisturbed, repeated=IN_FLIGHT)
