"""Both studies at the papers' size, or a multiple of it, on scripted servers: the time and memory of each stage."""

import argparse
import shutil
import threading
import time
from contextlib import contextmanager, suppress

import psutil
from playwright.sync_api import sync_playwright

from benchmarks.node import node, timed
from standin.workspace import DEFAULTS


@contextmanager
def peak_memory():
    """The most that any one job held, sampled five times a second."""
    peak, stop = [0], threading.Event()

    def watch():
        while not stop.wait(0.2):
            for child in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    peak[0] = max(peak[0], child.memory_info().rss * ("holdfast.step" in child.cmdline()))

    threading.Thread(target=watch, daemon=True).start()
    yield peak
    stop.set()


def stage(title, work, *arguments):
    with peak_memory() as peak:
        seconds = timed(work, *arguments)
    print(f"{title:44}{seconds:8.1f} s" + (f"{peak[0] / 2**20:8.0f} MB a job" if peak[0] else ""), flush=True)


def open_reports(work):
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        for report in sorted(work.folder.glob("results/*/report.html")):
            page, start = browser.new_page(offline=True), time.time()
            page.goto(report.as_uri())
            page.wait_for_selector("#dialogue .turn")
            seconds, size = time.time() - start, report.stat().st_size / 2**20
            print(f"{'Opening ' + report.parent.name:44}{seconds:8.1f} s{size:8.0f} MB")


def main(times, models):
    studies = {study: DEFAULTS.studies[study].models[:models] for study in DEFAULTS.groups["all"]}
    transcripts = [f"results/{study}/transcripts/{name}.jsonl.gz" for study, names in studies.items() for name in names]
    with node("scale", medqa=1273 * times, mmlu=818 * times, vqa=400 * times, scan_size=(768, 720)) as work:
        # The hosted two are served by the stand-in as well.
        local = {"endpoint": None, "api_key_env": None, "hosted": False}
        work.configure(
            models={name: local | {"id": f"standin/{name}"} for name in ("gpt-4o", "gpt-5.2")},
            datasets={"vqa_rad": {"sample": 400 * times}},
            studies={study: {"models": names} for study, names in studies.items()},
        )
        stage("A dry run", work, "--dry-run")
        stage("Preparing the data sets", work, "--until", "prepare_items")
        stage("Rendering the prescription", work, "--until", "render_document")
        stage("plan", work, "plan")
        stage("Asking every model", work, *transcripts)
        stage("Transcripts to both reports", work)
        stage("Nothing to do", work)
        work.configure(studies={"overalignment": {"figures": {"sycophancy": {"width": 7.3}}}})
        stage("One figure changed", work)
        open_reports(work)
        started = len(work.events("start"))
        (work.folder / transcripts[0]).unlink()
        stage("Replaying one model from the store", work, transcripts[0])
        assert len(work.events("start")) == started


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--times", type=int, default=1, help="how many times the papers' items")
    parser.add_argument("--models", type=int, help="only the first so many of each study")
    main(**vars(parser.parse_args()))
