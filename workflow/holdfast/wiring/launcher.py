"""Hands a rule's named inputs, outputs and params, with its settings, to the module that its `code` names."""

import os
import socket
import threading
from pathlib import Path
from typing import Any

import msgspec
from snakemake.exceptions import WorkflowError

from holdfast.files import read_json
from holdfast.step import STARTED, SUCCESS, Step, start
from holdfast.wiring import stamps

_handing_over = threading.Lock()
_connections: list[socket.socket] = []


def step_of(input: Any, output: Any, params: Any, log: Any) -> Step:
    named = dict(params.items()) | dict(input.items()) | dict(output.items())
    settings = read_json(input.settings) if "settings" in named else {}
    arguments = msgspec.to_builtins(named, enc_hook=str) | settings
    return Step(read_json(input.code)["modules"], arguments, str(log[0]), str(Path.cwd()))


def step(input: Any, output: Any, params: Any, log: Any) -> None:
    """The body of every rule."""
    job = step_of(input, output, params, log)
    with stamps.using(input):
        ours, theirs = socket.socketpair()
        with ours, ours.makefile("rb") as answer:
            with _handing_over, theirs:
                socket.send_fds(connect(), [b"."], [theirs.fileno()])
            ours.sendall(msgspec.json.encode(job) + b"\n")
            if answer.read(len(SUCCESS)) != SUCCESS:
                raise WorkflowError(f"The job failed. Its log is {job.log}")


def connect(ahead: bool = False) -> socket.socket:
    """To the process that runs the jobs. The `holdfast` command has started it already."""
    if not _connections:
        inherited = os.environ.pop(STARTED, None)
        _connections.append(socket.socket(fileno=int(inherited)) if inherited else start(ahead))
        _connections[0].set_inheritable(False)
    return _connections[0]
