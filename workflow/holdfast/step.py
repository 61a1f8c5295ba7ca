"""Runs jobs. One process imports each job's modules, once, and forks a child for the job.

It has a socket on standard input, over which Snakemake hands it a further socket for each job.
"""

import atexit
import gc
import importlib
import logging
import os
import select
import signal
import socket
import subprocess
import sys
import threading
import traceback
from contextlib import suppress
from typing import Any, get_type_hints

import msgspec

from holdfast.errors import HoldfastError, in_a_screenful
from holdfast.home import PACKAGE
from holdfast.terminal import Handler

SUCCESS = b"done"
# The variable in which the `holdfast` command tells Snakemake of the socket.
STARTED = "HOLDFAST_STEPS"
# Snakemake counts a job as one core.
_THREADS = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1")
# Without this, the memory of each decoded scan goes back to the system, and the next one faults it in again.
_MEMORY = dict.fromkeys(["MALLOC_TOP_PAD_", "MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_"], str(2**25))
# The slow imports that nearly every run needs. They are made while no job is waiting.
_IMPORTED_AHEAD = (
    "aiohttp",
    "pandas",
    "scipy.stats",
    "matplotlib.figure",
    "matplotlib.backends.backend_pdf",
    "pyarrow.dataset",
    "statsmodels.genmod.generalized_estimating_equations",
)
OBJECTS_BETWEEN_COLLECTIONS = 100_000


class Step(msgspec.Struct):
    """The first module has the job's `run`. It is given those of the arguments that it names, or all as a `job`."""

    modules: list[str]
    arguments: dict[str, Any]
    log: str = os.devnull
    folder: str = "."

    def has(self, function: str) -> bool:
        return hasattr(importlib.import_module(self.modules[0]), function)

    def call(self, function: str = "run") -> Any:
        run = getattr(importlib.import_module(self.modules[0]), function)
        kinds, given = get_type_hints(run), self.arguments | {"job": self.arguments}
        return run(**{name: msgspec.convert(given[name], kinds[name]) for name in kinds.keys() & given.keys()})


def start(ahead: bool, **options: Any) -> socket.socket:
    """Starts that process, which ends with this one. With `ahead`, it imports while Snakemake is still planning."""
    ours, theirs = socket.socketpair()
    path = os.pathsep.join(filter(None, [str(PACKAGE.parent), os.environ.get("PYTHONPATH")]))
    with theirs:
        command = [sys.executable, "-P", "-m", "holdfast.step", *(["ahead"] if ahead else [])]
        process = subprocess.Popen(
            command, stdin=theirs.fileno(), env=os.environ | _THREADS | _MEMORY | {"PYTHONPATH": path}, **options
        )
    atexit.register(process.wait)
    atexit.register(process.kill)
    return ours


def serve(control: socket.socket, ahead: list[str]) -> None:
    # Ending at once is safe: replies are stored as they arrive, and a watchdog stops the server.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    # What is imported stays for good, and a child's collections need not go through it again.
    gc.disable()
    while True:
        while ahead and not select.select([control], [], [], 0)[0]:
            _import(ahead.pop(0))
        if not (descriptors := socket.recv_fds(control, 1, 1)[1]):
            return
        with socket.socket(fileno=descriptors[0]) as connection, connection.makefile("rb") as lines:
            connection.set_inheritable(False)
            step = msgspec.json.decode(lines.readline(), type=Step)
            for module in step.modules:
                _import(module)
            gc.freeze()
            if os.fork() == 0:
                try:
                    control.close()
                    _run_child(step, connection)
                except BaseException:
                    traceback.print_exc()
                finally:
                    os._exit(0)


def _import(module: str) -> None:
    # The child meets the same error, and has the log.
    with suppress(Exception):
        importlib.import_module(module)


def _run_child(step: Step, connection: socket.socket) -> None:
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    gc.enable()
    os.chdir(step.folder)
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
    serve(control, list(_IMPORTED_AHEAD) if sys.argv[1:] == ["ahead"] else [])
    # The command waits for this, and there is nothing to tidy.
    os._exit(0)
