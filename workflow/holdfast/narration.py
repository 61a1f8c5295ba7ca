"""Runs Snakemake, and shows one line of progress in place of its log, then the findings, and any error last."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from collections import defaultdict, deque
from pathlib import Path

from holdfast import step
from holdfast.terminal import TAG, VARIABLE

_STEPS = re.compile(r"\d+ of \d+ steps")
# Snakemake's own reason for stopping, as for an unknown target or a locked folder.
_ITS_ERROR = re.compile(r"(?m)^(?:\w*(?:Error|Exception)\b|Traceback|snakemake: error)")
_SECONDS_BETWEEN_LINES = 30


class _Progress:
    """Redrawn in a terminal, and elsewhere printed now and then."""

    def __init__(self) -> None:
        self._is_terminal, self._printed_at = sys.stderr.isatty(), time.monotonic()
        self.steps = self.job = ""

    def show(self) -> None:
        line = "; ".join(filter(None, [self.steps, self.job]))
        if self._is_terminal:
            print(f"\r{line[: shutil.get_terminal_size().columns - 1]}\x1b[K", end="", file=sys.stderr, flush=True)
        elif time.monotonic() - self._printed_at > _SECONDS_BETWEEN_LINES:
            print(line, file=sys.stderr)
            self._printed_at = time.monotonic()

    def clear(self) -> None:
        print("\r\x1b[K" if self._is_terminal else "", end="", file=sys.stderr, flush=True)


def narrate(command: list[str], with_findings: bool = True) -> int:
    os.environ[VARIABLE] = "1"
    reading, writing = os.pipe()
    # The jobs' process is started first, so that its imports and Snakemake's own run side by side.
    with step.start(ahead=True, stderr=writing) as jobs:
        variables = os.environ | {step.STARTED: str(jobs.fileno())}
        process = subprocess.Popen(command, stderr=writing, pass_fds=[jobs.fileno()], env=variables)
    os.close(writing)
    # Ctrl-C reaches Snakemake by itself. Told to terminate, it would wait for its jobs, so it is interrupted instead.
    signal.signal(signal.SIGINT, lambda *_: None)
    signal.signal(signal.SIGTERM, lambda *_: process.send_signal(signal.SIGINT))
    progress, its_log, held = _Progress(), deque[str](maxlen=60), defaultdict[str, dict[str, None]](dict)
    started = time.time()
    for line in os.fdopen(reading, errors="replace"):
        plain, tagged, message = line.partition(TAG)
        kind, text = _parsed(message) if tagged else ("", "")
        its_log.append(plain)
        if kind == "note":
            progress.clear()
            print(text, file=sys.stderr)
        elif kind == "progress":
            progress.job = text
        elif kind:
            held[kind][text] = None
        elif steps := _STEPS.match(plain):
            progress.steps, progress.job = steps[0], ""
        if kind in ("note", "progress") or _STEPS.match(plain):
            progress.show()
    progress.clear()
    failed = process.wait() != 0
    for summary in map(Path, held["summary"] if with_findings else ()):
        # After a failure, only what this run has made is known to be up to date.
        if summary.exists() and (not failed or summary.stat().st_mtime >= started):
            print(summary.read_text(encoding="utf-8"), flush=True)
    for text in held["ending"]:
        print(text, file=sys.stderr if failed else sys.stdout, flush=True)
    if failed:
        log = "".join(its_log)
        own = log[found.start() :] if (found := _ITS_ERROR.search(log)) else "".join(list(its_log)[-10:])
        print("\n".join(held["error"]) or own.strip(), file=sys.stderr)
    return process.returncode if process.returncode >= 0 else 1


def _parsed(message: str) -> tuple[str, str]:
    try:
        kind, text = json.loads(message)
    except ValueError:
        # Two long messages that were written at once.
        return "note", message.rstrip()
    return kind, text
