"""Notices when a file from outside the workflow (a data file, a scan, a checkpoint) has changed.

Snakemake cannot: a CSV file names scans that are unknown until it has been read, and a file
replaced by an older one looks up to date. So a job records what it read, and `changes` compares.
"""

from collections.abc import Iterable
from pathlib import Path

from holdfast.files import digest, file_digest, read_json, write_json

# Past this size, reading the file is left to the job, so that building the DAG stays quick.
LARGEST_HASHED_AT_ONCE = 64 * 2**20


def record(ledger: str, files: Iterable[Path]) -> dict[Path, str]:
    """Write the files' sizes, times and hashes to the ledger, and return the hashes."""
    hashes = {file: file_digest(file) for file in files}
    write_json(ledger, {str(file): (*_stat(file), sha256) for file, sha256 in hashes.items()})
    return hashes


def changes(ledger: str) -> str | None:
    """A token for the present state of the files that differ from the ledger, if any do.

    A deleted file is no change: what was made from it still holds.
    """
    if not Path(ledger).exists():
        return None
    changed = {}
    for name, (size, time, sha256) in read_json(ledger).items():
        file = Path(name)
        if not file.exists() or (now := _stat(file)) == (size, time):
            continue
        if now[0] > LARGEST_HASHED_AT_ONCE or file_digest(file) != sha256:
            changed[name] = now
    return digest(changed) if changed else None


def _stat(file: Path) -> tuple[int, int]:
    stat = file.stat()
    return stat.st_size, stat.st_mtime_ns
