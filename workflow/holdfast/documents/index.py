"""A folder of rendered documents says which of its images goes with each item and claim."""

from pathlib import Path

from holdfast.files import read_json, write_json

Index = dict[str, dict[str, str]]
_FILE = "index.json"


def write_index(folder: str, index: Index) -> None:
    write_json(Path(folder, _FILE), index)


def read_index(folder: str) -> Index:
    return read_json(Path(folder, _FILE), Index)
