"""Hands a rule's named inputs, outputs and params, with its settings, to the module that its `code` names."""

import atexit
import os
import socket
import subprocess
import sys
import threading
from functools import cache
from typing import Any

import msgspec
from snakemake.exceptions import WorkflowError

from holdfast.files import read_json
from holdfast.home import PACKAGE
from holdfast.step import SUCCESS, Step
from holdfast.wiring import stamps

# Snakemake counts a job as one core.
_THREADS = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1")
_handing_over = threading.Lock()


def step_of(input: Any, output: Any, params: Any, log: Any) -> Step:
    named = dict(params.items()) | dict(input.items()) | dict(output.items())
    settings = read_json(input.settings) if "settings" in named else {}
    arguments = msgspec.to_builtins(named, enc_hook=str) | settings
    return Step(read_json(input.code)["modules"], arguments, str(log[0]))


def step(input: Any, output: Any, params: Any, log: Any) -> None:
    """The body of every rule."""
    job = step_of(input, output, params, log)
    with stamps.using(input):
        ours, theirs = socket.socketpair()
        with ours, ours.makefile("rb") as answer:
            with _handing_over, theirs:
                socket.send_fds(_server(), [b"."], [theirs.fileno()])
            ours.sendall(msgspec.json.encode(job) + b"\n")
            if answer.read(len(SUCCESS)) != SUCCESS:
                raise WorkflowError(f"The job failed. Its log is {job.log}")


@cache
def _server() -> socket.socket:
    ours, theirs = socket.socketpair()
    path = os.pathsep.join(filter(None, [str(PACKAGE.parent), os.environ.get("PYTHONPATH")]))
    with theirs:
        command = [sys.executable, "-P", "-m", "holdfast.step"]
        process = subprocess.Popen(command, stdin=theirs.fileno(), env=os.environ | _THREADS | {"PYTHONPATH": path})
    atexit.register(process.wait)
    atexit.register(process.kill)
    return ours
