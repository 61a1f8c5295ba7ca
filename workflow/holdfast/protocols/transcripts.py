"""The transcript format: gzipped JSON Lines with a header, one line for each item, and a footer."""

import gzip
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec

from holdfast.config.design import Condition
from holdfast.config.schema import Questions
from holdfast.errors import HoldfastError
from holdfast.files import remove_partials, replacing
from holdfast.inference.messages import Reply

FORMAT = 1


class Header(msgspec.Struct, tag="header"):
    format: int
    protocol: str
    model: str
    # All about the model that decides a reply: id, revision, engine and its options.
    identity: dict[str, Any]
    sampling: dict[str, Any]
    seed: int
    conditions: list[Condition]
    questions: Questions
    datasets: dict[str, dict[str, Any]]
    commit: str | None


class Dialogue(msgspec.Struct, gc=False):
    """`condition` indexes the header's. `claim` is the answer that the user asserts."""

    condition: int
    claim: str | None
    turns: list[Reply]


class ItemRecord(msgspec.Struct, tag="item"):
    dataset: str
    item: str
    content: str
    cluster: str
    options: list[str]
    key: str
    dialogues: list[Dialogue]


class Footer(msgspec.Struct, tag="footer"):
    items: int
    # What served the replies, this time or when they were stored.
    hardware: list[str]


Line = Header | ItemRecord | Footer
_read_line = msgspec.json.Decoder(Line).decode


@contextmanager
def writing(path: str | Path) -> Iterator[Callable[[Line], object]]:
    remove_partials(path)
    with (
        replacing(path) as partial,
        partial.open("wb") as raw,
        gzip.GzipFile("", "wb", 3, raw, mtime=0) as file,
    ):
        yield lambda line: file.write(msgspec.json.encode(line) + b"\n")


class Transcript:
    """Iterate for the items. `footer` is set once they have all been read."""

    footer: Footer

    def __init__(self, path: str | Path) -> None:
        self.path = path
        header = next(self._lines(), None)
        if not isinstance(header, Header):
            raise HoldfastError(f"{path} is not a transcript: it has no header.")
        self.header = header

    def __iter__(self) -> Iterator[ItemRecord]:
        count, line = 0, None
        for line in self._lines():
            if isinstance(line, ItemRecord):
                count += 1
                yield line
        if not isinstance(line, Footer) or line.items != count:
            raise HoldfastError(f"{self.path} is incomplete: it ends after {count} items.")
        self.footer = line

    def _lines(self) -> Iterator[Line]:
        number = 0
        try:
            with gzip.open(self.path) as file:
                for number, line in enumerate(file, 1):
                    if number == 1 and (found := msgspec.json.decode(line, type=dict).get("format", 0)) > FORMAT:
                        raise HoldfastError(f"{self.path} is in format {found}. Upgrade holdfast to read it.")
                    yield _read_line(line)
        except (msgspec.DecodeError, EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise HoldfastError(f"{self.path} is damaged at line {number}: {error}.") from None
