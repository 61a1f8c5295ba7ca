"""Notices when a file from outside the workflow (a data file, a scan, a checkpoint) has changed.

Snakemake cannot: a CSV file names scans that are unknown until it has been read, and a file
replaced by an older one looks up to date. So a job records what it read, and `has_changed` compares.
"""

from pathlib import Path

from msgspec import Struct

from holdfast.files import file_digest, read_json, write_json

# Past this size, reading the file is left to the job, so that building the DAG stays quick.
LARGEST_HASHED_AT_ONCE = 64 * 2**20


class Ledger(Struct):
    # Each file's size, time and hash, and the names of the files in each folder.
    files: dict[str, tuple[int, int, str]] = {}
    folders: dict[str, list[str]] = {}

    def hash(self, file: Path) -> str:
        """Call this before reading the file, so that a save in between counts as a change."""
        if str(file) not in self.files:
            self.files[str(file)] = (*_stat(file), file_digest(file))
        return self.files[str(file)][2]

    def listing(self, folder: Path) -> list[Path]:
        self.folders[str(folder)] = _names(folder)
        return [folder / name for name in self.folders[str(folder)]]

    def changed(self) -> list[str]:
        """A deleted file or folder is no change: what was made from it still holds."""
        folders = [
            name for name, names in self.folders.items() if Path(name).is_dir() and _has_others(Path(name), names)
        ]
        return folders + [name for name, known in self.files.items() if _differs(Path(name), *known)]

    def save(self, path: str | Path) -> None:
        write_json(path, self)


def has_changed(ledger: str | Path) -> bool:
    return Path(ledger).exists() and bool(read_json(ledger, Ledger).changed())


def _has_others(folder: Path, names: list[str]) -> bool:
    """An emptied folder counts as a deleted one."""
    return _names(folder) not in (names, [])


def _differs(file: Path, size: int, time: int, sha256: str) -> bool:
    if not file.exists() or (now := _stat(file)) == (size, time):
        return False
    return now[0] > LARGEST_HASHED_AT_ONCE or file_digest(file) != sha256


def _names(folder: Path) -> list[str]:
    return sorted(file.name for file in folder.iterdir() if file.is_file())


def _stat(file: Path) -> tuple[int, int]:
    stat = file.stat()
    return stat.st_size, stat.st_mtime_ns
