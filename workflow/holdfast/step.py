"""Runs one job: `python -m holdfast.step SETTINGS LOG` calls the `run` that the settings file names."""

import importlib
import logging
import os
import signal
import sys
import threading
import time
from typing import Any, get_type_hints

import msgspec

from holdfast.errors import HoldfastError
from holdfast.files import read_json


def call(settings: str, function: str = "run") -> Any:
    job = read_json(settings)
    run = getattr(importlib.import_module(job["module"]), function)
    kinds = get_type_hints(run)
    return run(**{name: msgspec.convert(value, kinds[name]) for name, value in job["arguments"].items()})


def _end_with_parent(parent: int) -> None:
    """A job that outlived a killed Snakemake would race with the run that replaces it."""
    while os.getppid() == parent:
        time.sleep(0.2)
    os.kill(os.getpid(), signal.SIGKILL)


def main(settings: str, log: str) -> None:
    # Ending at once is safe: replies are stored as they arrive, and a watchdog stops the server.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, args=[os.getppid()], daemon=True).start()
    logger = logging.getLogger("holdfast")
    logger.setLevel(logging.INFO)
    logger.handlers = [logging.FileHandler(log, "w", "utf-8"), logging.StreamHandler()]
    try:
        call(settings)
    except (HoldfastError, OSError) as error:
        logger.error("Error: %s", error)
        sys.exit(1)
    except Exception:
        logger.exception("Unexpected error in the job of %s", settings)
        sys.exit(1)


if __name__ == "__main__":
    main(*sys.argv[1:])
