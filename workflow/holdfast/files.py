"""Hashes, and writes that never leave half a file."""

import fcntl
import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec

_canonical = msgspec.json.Encoder(order="deterministic")


def digest(*values: Any) -> str:
    """128 bits of the SHA-256 of the values, whatever the order of their dicts."""
    return hashlib.sha256(_canonical.encode(values)).hexdigest()[:32]


def file_digest(path: str | Path) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """A temporary path that becomes `path` if the block succeeds."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.urandom(4).hex()}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Waits until no other process is in a block that names this file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w") as guard:
        fcntl.flock(guard, fcntl.LOCK_EX)
        yield


def remove_partials(path: str | Path) -> None:
    """What killed writers of this file left behind."""
    for partial in Path(path).parent.glob(f".{Path(path).name}.*.partial"):
        partial.unlink(missing_ok=True)


def write(path: str | Path, content: str | bytes) -> None:
    with replacing(path) as partial:
        partial.write_bytes(content.encode() if isinstance(content, str) else content)


def write_json(path: str | Path, value: Any) -> None:
    write(path, msgspec.json.format(msgspec.json.encode(value), indent=1) + b"\n")


def read_json(path: str | Path, kind: Any = Any) -> Any:
    return msgspec.json.decode(Path(path).read_bytes(), type=kind)


def name_by_content(content: bytes, suffix: str) -> str:
    return hashlib.sha256(content).hexdigest()[:32] + suffix


def write_by_content(folder: str | Path, content: bytes, suffix: str) -> str:
    """Save bytes under their own hash, and return the file's name."""
    name = name_by_content(content, suffix)
    if not Path(folder, name).exists():
        write(Path(folder, name), content)
    return name
