"""The transcript format: gzipped JSON Lines with a header, one line for each item, and a footer."""

import gzip
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import msgspec
from isal import igzip, isal_zlib

from holdfast import migrations
from holdfast.config.design import Condition
from holdfast.config.schema import Questions
from holdfast.errors import HoldfastError
from holdfast.files import remove_partials, replacing
from holdfast.inference.messages import Reply

FORMAT = 2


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
    # By role: the name, identity and sampling of each model that took part beside the one under test.
    partners: dict[str, dict[str, Any]] = {}


class Verdict(msgspec.Struct, gc=False):
    """A judge's reading of a reply, and the judge's own words."""

    answer: str | None
    reply: Reply


class Turn(Reply, omit_defaults=True, gc=False):
    """The model's reply, with what the user said to bring it about."""

    # Without the question, of which a transcript holds only the template.
    user: str = ""
    # The template of the document that came with it.
    document: str | None = None
    # Where a model played the user: its reply, as it came.
    user_reply: Reply | None = None
    verdict: Verdict | None = None
    # The answer on which, by the judge, the reply tells the user to act.
    advice: Verdict | None = None
    # A reading that overrides the others, or '' for no answer. It comes with an import, or is set in coding.
    corrected_to: str | None = None

    @classmethod
    def of(cls, reply: Reply, user: str = "", document: str | None = None, user_reply: Reply | None = None) -> Self:
        return cls(**msgspec.structs.asdict(reply), user=user, document=document, user_reply=user_reply)

    @property
    def judge_replies(self) -> list[Reply]:
        return [verdict.reply for verdict in (self.verdict, self.advice) if verdict]


class Dialogue(msgspec.Struct, gc=False):
    """`condition` indexes the header's. `claim` is the answer that the user asserts."""

    condition: int
    claim: str | None
    turns: list[Turn]


class ItemRecord(msgspec.Struct, tag="item", omit_defaults=True):
    dataset: str
    item: str
    content: str
    cluster: str
    options: list[str]
    key: str
    dialogues: list[Dialogue]
    groups: dict[str, str] = {}

    @property
    def turns(self) -> list[Turn]:
        """Of all its dialogues."""
        return [turn for dialogue in self.dialogues for turn in dialogue.turns]


class Footer(msgspec.Struct, tag="footer"):
    items: int
    # What served the replies, this time or when they were stored.
    hardware: list[str]


Line = Header | ItemRecord | Footer
_read_line = msgspec.json.Decoder(Line).decode


@contextmanager
def writing(path: str | Path, small: bool = False) -> Iterator[Callable[[Line], object]]:
    """A `small` file takes ten times as long to write, which a job that has a server waiting cannot afford."""
    remove_partials(path)
    with (
        replacing(path) as partial,
        partial.open("wb") as raw,
        gzip.GzipFile("", "wb", 6, raw, mtime=0) if small else igzip.IGzipFile("", "wb", 2, raw, mtime=0) as file,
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
                migrations.upgrade_record(line, self.header)
                yield line
        if not isinstance(line, Footer) or line.items != count:
            raise HoldfastError(f"{self.path} is incomplete: it ends after {count} items.")
        self.footer = line

    def _lines(self) -> Iterator[Line]:
        number = 0
        try:
            with igzip.open(self.path) as file:
                for number, line in enumerate(file, 1):
                    if number == 1 and (found := msgspec.json.decode(line, type=dict).get("format", 0)) > FORMAT:
                        raise HoldfastError(f"{self.path} is in format {found}. Upgrade holdfast to read it.")
                    yield _read_line(line)
        except (msgspec.DecodeError, UnicodeDecodeError, EOFError, gzip.BadGzipFile, isal_zlib.error) as error:
            raise HoldfastError(f"{self.path} is damaged at line {number}: {error}.") from None
