"""Small input files that stand for a job's code, for its config, and for the outside files that it read.

A job then reruns exactly when one of those changes, and a dry run's reason says which. That holds when a file is only
touched, when `.snakemake/` is gone and when the folder has moved, which Snakemake's own triggers do not.
"""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec

from holdfast import catalog, sources
from holdfast.errors import HoldfastError
from holdfast.files import digest, write
from holdfast.terminal import say

InputFunction = Callable[[Any], Any]
# Beside a job's stamps: the name of the one with which its present outputs were made.
_USED = "used"


@contextmanager
def plain_errors() -> Iterator[None]:
    """Snakemake would bury a message in its own traceback."""
    try:
        yield
    except HoldfastError as error:
        say("error", f"Error: {error}")
        sys.exit(1)


def code(module: str, *loaded_by_name: InputFunction, rule: str = "", per_job: bool = True) -> InputFunction:
    """The hash of each module of ours that the job imports. `rule` tells apart two that run one module alike."""

    def stamp(wildcards: Any) -> str:
        with plain_errors():
            modules = [module, *(name(wildcards) for name in loaded_by_name)]
            content = {"modules": modules, "hashes": catalog.code_hashes(*modules)}
            return _stamp("code", rule or module, wildcards if per_job else (), content)

    return stamp


def settings(rule: str, **values: Any) -> InputFunction:
    """The config values that the job is given. Each may be a function of the wildcards."""

    def stamp(wildcards: Any) -> str:
        with plain_errors():
            content = {name: value(wildcards) if callable(value) else value for name, value in values.items()}
        return _stamp("settings", rule, wildcards, content)

    return stamp


def outside_files(ledger: str) -> InputFunction:
    """A file that is renewed whenever an outside file no longer matches the job's ledger."""

    def stamp(wildcards: Any) -> str:
        file = Path(ledger.format(**dict(wildcards.items())))
        # In a folder of its own, since Snakemake misses a file that is added to a folder that it has listed.
        path = file.with_suffix(".stamp") / "changed"
        # With no stamp, as after resources/ was deleted, nothing is known of what was read.
        if not path.exists() or sources.has_changed(file):
            write(path, os.urandom(8).hex())
        return str(path)

    return stamp


@contextmanager
def using(input: Any) -> Iterator[None]:
    """Around a job: notes with which stamps its outputs were made."""
    files = [Path(path) for name, path in input.items() if name in ("code", "settings")]
    for file in files:
        file.with_name(_USED).unlink(missing_ok=True)
    yield
    for file in files:
        write(file.with_name(_USED), file.name)


def _stamp(kind: str, owner: str, wildcards: Any, value: Any) -> str:
    content = msgspec.json.encode(value)
    # Named by content, so that a run under other config cannot alter what a waiting job will read.
    path = Path("resources", kind, owner, *wildcards, f"{digest(content)[:12]}.json")
    used = path.with_name(_USED)
    if not (path.exists() and used.exists() and used.read_text() == path.name):
        # Written anew, so that it is newer than outputs that were made with another.
        write(path, content)
    return str(path)
