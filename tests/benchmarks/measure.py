"""The time and memory of one command."""

import shutil
import threading
import time
from contextlib import contextmanager, suppress

import psutil
from playwright.sync_api import sync_playwright


@contextmanager
def measured(title):
    """Memory is that of all our processes together, sampled twice a second, with shared pages counted once."""
    peak, stop, start = [0], threading.Event(), time.time()

    def held(process):
        with suppress(psutil.Error):
            words = " ".join(process.cmdline())
            return process.memory_full_info().pss if "holdfast" in words or "snakemake" in words else 0
        return 0

    def watch():
        while not stop.wait(0.5):
            peak[0] = max(peak[0], sum(map(held, psutil.Process().children(recursive=True))))

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        stop.set()
    print(f"{title:56}{time.time() - start:8.1f} s{peak[0] / 1e6:8.0f} MB", flush=True)


def command(title, work, *arguments, exits=(0,)):
    work.save_config()
    with measured(title):
        done = work.holdfast(*arguments)
        assert done.returncode in exits, done.stdout[-2000:] + done.stderr[-4000:]


def open_report(report):
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        page, start = browser.new_page(offline=True), time.time()
        page.goto(report.as_uri())
        page.wait_for_selector("#dialogue .turn")
        title = f"Opening its report of {report.stat().st_size / 1e6:.0f} MB"
        print(f"{title:56}{time.time() - start:8.1f} s", flush=True)
