"""Prepares a data set's scans on several threads, and keeps them, so that editing its file prepares none again."""

import os
import shutil
from concurrent.futures import Future, ThreadPoolExecutor
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

from PIL import Image

from holdfast.catalog import code_hashes
from holdfast.datasets.images import png, prepare_image
from holdfast.datasets.items import PREVIEW, PREVIEW_SIZE
from holdfast.files import digest, read_json, write, write_json
from holdfast.sources import Ledger

# The prepared file's name, and the hash of its pixels.
Prepared = tuple[str, str]
_QUICKLY_DECODED_BYTES = 1_000_000


class Preparer(ThreadPoolExecutor):
    """`cache` holds each prepared file, and a note for each source that says which file is its own."""

    def __init__(self, cache: Path, ledger: Ledger, threads: int = 1) -> None:
        super().__init__(threads)
        self._cache, self._ledger = cache, ledger
        self._recipe = digest(code_hashes(prepare_image.__module__), version("pillow"), version("pydicom"))
        self._started: dict[bytes | Path, Future[Prepared]] = {}
        self._in_use: set[str] = set()

    def start(self, source: bytes | Path) -> Future[Prepared]:
        if source not in self._started:
            self._started[source] = self.submit(self._prepared, source)
        return self._started[source]

    def keep_in(self, folder: Path) -> None:
        """Puts the scans in the folder, and forgets those that the data set no longer has."""
        scans = {future.result()[0] for future in self._started.values()}
        previews = {name + PREVIEW for name in scans if (self._cache / (name + PREVIEW)).exists()}
        for name in scans | previews:
            (folder / name).unlink(missing_ok=True)
            try:
                os.link(self._cache / name, folder / name)
            except OSError:
                shutil.copyfile(self._cache / name, folder / name)
        for file in self._cache.glob("[!.]*"):
            if file.name not in self._in_use:
                file.unlink(missing_ok=True)

    def _prepared(self, source: bytes | Path) -> Prepared:
        checksum = sha256(source).hexdigest() if isinstance(source, bytes) else self._ledger.hash(source)
        note = self._cache / f"{digest(self._recipe, checksum)}.json"
        known = read_json(note, Prepared) if note.exists() else None
        if not (known and (self._cache / known[0]).exists()):
            data = source if isinstance(source, bytes) else source.read_bytes()
            known = prepare_image(data, self._cache)
            _add_preview(self._cache / known[0])
            # A file that was saved since it was hashed must not be noted under that hash.
            if sha256(data).hexdigest() == checksum:
                write_json(note, known)
        self._in_use.update([note.name, known[0], known[0] + PREVIEW])
        return known


def _add_preview(scan: Path) -> None:
    """A JPEG file can be decoded at a small size. A PNG file cannot, and every report would wait for it."""
    if scan.suffix == ".png" and scan.stat().st_size > _QUICKLY_DECODED_BYTES:
        with Image.open(scan) as image:
            image.thumbnail(PREVIEW_SIZE)
            write(f"{scan}{PREVIEW}", png(image, compress_level=1))
