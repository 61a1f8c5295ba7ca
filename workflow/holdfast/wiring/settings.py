"""A job's settings file: its module, a hash of all the code that the module imports, and its arguments.

The file is the job's input, so the job reruns exactly when one of these changes. That holds when a file
is only touched, when `.snakemake/` is gone and when the folder has moved, which params and mtimes do not.
"""

import os
import re
import shlex
import sys
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from holdfast import sources
from holdfast.files import digest, write
from holdfast.home import PACKAGE
from holdfast.wiring.paths import SETTINGS

_IMPORT = re.compile(r"^ *from (holdfast[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)

# `exec`, so that Snakemake is the job's parent and the job can tell when it has gone.
COMMAND = (
    f"PYTHONPATH={shlex.quote(str(PACKAGE.parent))} exec {shlex.quote(sys.executable)} -P -m holdfast.step"
).replace("{", "{{").replace("}", "}}") + " {input.settings:q} {log:q}"


def settings(job: str, module: str, arguments: dict[str, Any], uses: tuple[str, ...] = (), state: Any = None) -> str:
    """`uses` names modules that are loaded by name, and `state` anything else that should cause a rerun."""
    code = digest({name: _read(name)[0] for entry in (module, *uses) for name in _closure(entry)})
    content = msgspec.json.encode({"module": module, "code": code, "state": state, "arguments": arguments})
    # Named by content, so that a dry run under other config cannot alter what a waiting job will read.
    path = Path(SETTINGS, job, f"{digest(content)}.json")
    current = path.with_name("current")
    if not path.exists() or _text(current) != path.name:
        write(path, content)
        write(current, path.name)
    return str(path)


def ledger(job: str) -> str:
    """Where the job lists the outside files that it read."""
    return f"{SETTINGS}/{job}/sources"


def last_change(job: str) -> str | None:
    """A token that is renewed whenever an outside file no longer matches the job's ledger."""
    stamp = Path(SETTINGS, job, "changed")
    # With no stamp, as after resources/ was deleted, nothing is known of what was read.
    change = sources.changes(ledger(job)) if stamp.exists() else os.urandom(8).hex()
    if change and change != _text(stamp):
        write(stamp, change)
    return _text(stamp)


def _text(path: Path) -> str | None:
    return path.read_text() if path.exists() else None


def _file(module: str) -> Path:
    path = PACKAGE.parent.joinpath(*module.split("."))
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


@cache
def _read(module: str) -> tuple[str, list[str]]:
    """A module's hash, and the modules of ours that it imports."""
    source = _file(module).read_text(encoding="utf-8")
    imports = []
    for parent, names in _IMPORT.findall(source):
        if _file(parent).name == "__init__.py":
            imports += [f"{parent}.{name}" for name in re.findall(r"(?<!as )\b(?!as\b)\w+", names)]
        else:
            imports.append(parent)
    return digest(source), imports


@cache
def _closure(module: str) -> frozenset[str]:
    return frozenset({module}).union(*map(_closure, _read(module)[1]))
