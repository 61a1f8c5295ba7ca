"""Runs jobs. One process imports each job's modules, once, and forks a child for the job.

Snakemake starts it with a socket on standard input, and hands it a further socket for each job.
"""

import importlib
import logging
import os
import signal
import socket
import sys
import threading
import traceback
from contextlib import suppress
from typing import Any, get_type_hints

import msgspec

from holdfast.errors import HoldfastError, in_a_screenful
from holdfast.terminal import Handler

SUCCESS = b"done"


class Step(msgspec.Struct):
    """The first module has the job's `run`. It is given those of the arguments that it names, or all as a `job`."""

    modules: list[str]
    arguments: dict[str, Any]
    log: str = os.devnull

    def has(self, function: str) -> bool:
        return hasattr(importlib.import_module(self.modules[0]), function)

    def call(self, function: str = "run") -> Any:
        run = getattr(importlib.import_module(self.modules[0]), function)
        kinds, given = get_type_hints(run), self.arguments | {"job": self.arguments}
        return run(**{name: msgspec.convert(given[name], kinds[name]) for name in kinds.keys() & given.keys()})


def serve(control: socket.socket) -> None:
    # Ending at once is safe: replies are stored as they arrive, and a watchdog stops the server.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while descriptors := socket.recv_fds(control, 1, 1)[1]:
        with socket.socket(fileno=descriptors[0]) as connection, connection.makefile("rb") as lines:
            connection.set_inheritable(False)
            step = msgspec.json.decode(lines.readline(), type=Step)
            for module in step.modules:
                # The child meets the same error, and has the log.
                with suppress(Exception):
                    importlib.import_module(module)
            if os.fork() == 0:
                try:
                    control.close()
                    _run_child(step, connection)
                except BaseException:
                    traceback.print_exc()
                finally:
                    os._exit(0)


def _run_child(step: Step, connection: socket.socket) -> None:
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    threading.Thread(target=_end_with_snakemake, args=[connection], daemon=True).start()
    logger, terminal = logging.getLogger("holdfast"), Handler()
    terminal.setLevel(logging.INFO)
    logger.setLevel(logging.DEBUG)
    logger.handlers, logger.propagate = [logging.FileHandler(step.log, "w", "utf-8"), terminal], False
    try:
        step.call()
    except (HoldfastError, OSError) as error:
        if (brief := in_a_screenful(str(error), step.log)) != str(error):
            logger.debug("%s", error)
        logger.error("Error: %s", brief)
    except Exception:
        logger.exception("Unexpected error in %s", step.modules[0])
    else:
        sys.stdout.flush()
        connection.sendall(SUCCESS)


def _end_with_snakemake(connection: socket.socket) -> None:
    """A job that outlived a killed Snakemake would race with the run that replaces it."""
    with suppress(OSError):
        connection.recv(1)
    os.kill(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    control = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    serve(control)
