"""Finds the scan that a cell names or holds. Nothing is downloaded."""

import base64
import binascii
import re
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote, urlsplit

from holdfast.datasets.records import as_structure, text_of
from holdfast.errors import HoldfastError

_SUFFIXES = r"png|jpe?g|tiff?|dcm|dicom|bmp|gif|webp|jp2|heic|nii(?:\.gz)?"
_FILE_NAME = re.compile(rf"(?i)[^\n]{{1,1000}}\.(?:{_SUFFIXES})(?:\?\S*)?")
# A data address, or the start of a PNG, JPEG, TIFF, GIF or WebP file in base64.
_ENCODED = re.compile(
    r"data:image/[\w.+-]+;base64,|(?=iVBORw0KGgo|/9j/\S{40}|SUkqA\S{40}|TU0AK\S{40}|R0lGOD|UklGR\S{40})"
)


def holds_image(cell: Any) -> bool:
    cell = as_structure(cell)
    if isinstance(cell, dict | list):
        return any(map(holds_image, cell.values() if isinstance(cell, dict) else cell))
    if isinstance(cell, str):
        return bool(_ENCODED.match(cell) or _FILE_NAME.fullmatch(cell.strip()))
    return isinstance(cell, bytes)


def source_in(cell: Any) -> bytes | str:
    """The image itself, or its name, or '' if there is none."""
    cell = as_structure(cell)
    if isinstance(cell, list):
        if len(cell) > 1:
            raise HoldfastError(f"there are {len(cell)} images, and an item has one scan")
        return source_in(cell[0]) if cell else ""
    if isinstance(cell, dict):
        return source_in(cell.get("bytes") or cell.get("path"))
    if isinstance(cell, str) and (start := _ENCODED.match(cell)):
        try:
            return base64.b64decode(cell[start.end() :] + "==")
        except (binascii.Error, ValueError):
            raise HoldfastError("the image in the cell is not valid base64") from None
    return cell if isinstance(cell, bytes) else text_of(cell).replace("\\", "/")


def file_name(name: str) -> str:
    """The last part of a path or of an address."""
    return PurePosixPath(unquote(urlsplit(name).path) if "://" in name else name).name


class Scans:
    """Names are looked for in `folder`. In one that config names, a bare file name or its stem is enough."""

    def __init__(self, folder: Path, is_named: bool) -> None:
        self._folder, self._is_named = folder, is_named
        self._named_as: dict[Path, str] = {}

    def find(self, name: str) -> Path:
        path = self._folder / name
        if "://" not in name and _is_file(path):
            return path
        matches = self._by_name.get(file_name(name), []) if self._is_named or "://" in name else []
        if len(matches) > 1:
            raise HoldfastError(f"the image '{name}' may be {matches[0].name} or {matches[1].name}")
        if not matches:
            where = self._folder / file_name(name) if "://" in name else path
            raise HoldfastError(f"the image {str(where)[:300]} does not exist")
        if self._named_as.setdefault(matches[0], name) != name:
            raise HoldfastError(f"the images '{name}' and '{self._named_as[matches[0]]}' would both be {matches[0]}")
        return matches[0]

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        files: dict[str, list[Path]] = {}
        for file in sorted(self._folder.glob("*")):
            for name in {file.name, file.stem} if _FILE_NAME.fullmatch(file.name) else {file.name}:
                files.setdefault(name, []).append(file)
        return files


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except (OSError, ValueError):
        # As for text that is too long to be a name.
        return False
