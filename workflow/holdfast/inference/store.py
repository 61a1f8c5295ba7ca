"""The reply store: each reply is appended as it arrives, under a hash of all that decided it.

Each job appends to a file of its own and takes no lock, which is safe on a network file system.
"""

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from holdfast import migrations
from holdfast.errors import HoldfastError
from holdfast.files import digest, read_json, write, write_json
from holdfast.inference.messages import OVERFLOW, Reply

FORMAT = 2
_READ_AHEAD = 2**20


class _Key(msgspec.Struct):
    key: str
    format: int
    # Set on an overflow, which holds only for the context length that it met.
    context: int | None = None


class _Record(_Key, kw_only=True, omit_defaults=True):
    reply: Reply


class Pace(msgspec.Struct):
    """How long a job took to generate so many tokens, after prompts of so many."""

    tokens: int
    seconds: float
    prompt_tokens: int = 0


_read_key = msgspec.json.Decoder(_Key).decode
_read_record = msgspec.json.Decoder(_Record).decode


def folder_of(root: str | Path, identity: dict[str, Any]) -> Path:
    return Path(root, "replies", digest(identity))


class ReplyStore:
    """The replies of one model. Memory holds only where each one is."""

    def __init__(self, root: str | Path, identity: dict[str, Any], study: str, context: int) -> None:
        self.folder = folder_of(root, identity)
        self._identity, self._study, self._context = identity, study, context
        self._places: dict[str, tuple[int, int, int]] = {}
        # Where a key has further records, as after a failed request was asked again.
        self._later_places: dict[str, list[tuple[int, int, int]]] = {}
        # For each file, its descriptor and how far it has been indexed.
        self._files: dict[Path, tuple[int, int]] = {}
        self._own: Path | None = None
        self._stop_marker = self.folder / f"{study}.stopped"
        self.has_format_1 = False
        self.refresh()

    def refresh(self) -> None:
        """Takes in what other jobs have stored since."""
        # Two studies that ran at once may both have paid for a request. Each keeps the reply that it got.
        for file in sorted(
            self.folder.glob("*.jsonl"), key=lambda f: (f.stem.partition("+")[2] != self._study, f.name)
        ):
            self._index(file)

    def _index(self, file: Path) -> None:
        if file not in self._files:
            self._files[file] = os.open(file, os.O_RDONLY), 0
        descriptor, end = self._files[file]
        with file.open("rb", _READ_AHEAD) as lines:
            lines.seek(end)
            for line in lines:
                try:
                    record = _read_key(line)
                except (msgspec.DecodeError, UnicodeDecodeError):
                    # A record that a crash or a full disk tore is asked again. A last one may still be on its way.
                    end += len(line) if line.endswith(b"\n") else 0
                    continue
                if record.format > FORMAT:
                    self.close()
                    raise HoldfastError(f"{file} is in format {record.format}. Upgrade holdfast to read it.")
                self.has_format_1 |= record.format == 1
                if record.context in (None, self._context):
                    self._note(record.key, (descriptor, len(line), end))
                end += len(line)
        self._files[file] = descriptor, end

    def _note(self, key: str, place: tuple[int, int, int]) -> None:
        if self._places.setdefault(key, place) is not place:
            self._later_places.setdefault(key, []).append(place)

    def get(self, key: str) -> Iterator[Reply]:
        """Every reply under this key, this study's first, and the older first. A damaged record is passed over."""
        for place in [self._places[key], *self._later_places.get(key, ())] if key in self._places else ():
            with suppress(msgspec.DecodeError, UnicodeDecodeError):
                record = _read_record(os.pread(*place))
                yield migrations.upgrade_reply(record.reply, record.format)

    def __contains__(self, key: str) -> bool:
        return key in self._places

    def put(self, keys: Sequence[str], replies: Sequence[Reply]) -> None:
        """One unbuffered write, so that a killed job loses nothing."""
        if self._own is None:
            write_json(self.folder / "model.json", self._identity)
            own = self.folder / f"{time.time_ns()}-{os.urandom(4).hex()}+{self._study}.jsonl"
            self._files[own], self._own = (os.open(own, os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o666), 0), own
        descriptor, end = self._files[self._own]
        lines = [
            msgspec.json.encode(_Record(key, FORMAT, self._context if reply.finish == OVERFLOW else None, reply=reply))
            + b"\n"
            for key, reply in zip(keys, replies, strict=True)
        ]
        pending = b"".join(lines)
        while pending:
            pending = pending[os.write(descriptor, pending) :]
        for key, line in zip(keys, lines, strict=True):
            self._note(key, (descriptor, len(line), end))
            end += len(line)
        self._files[self._own] = descriptor, end

    def carry_over(self, old_keys: Sequence[str], keys: Sequence[str]) -> None:
        """Stores again, under its present key, each reply that an earlier release stored under another."""
        for old, key in zip(old_keys, keys, strict=True):
            if key not in self and (replies := list(self.get(old))):
                self.put([key] * len(replies), replies)

    @property
    def stopped_last_time(self) -> bool:
        return self._stop_marker.exists()

    def note_ending(self, stopped: bool) -> None:
        """After a job was stopped, the next one asks again for all that the server may have spoiled."""
        if stopped and self.folder.exists():
            self._stop_marker.touch()
        elif not stopped:
            self._stop_marker.unlink(missing_ok=True)

    def note_pace(self, pace: Pace) -> None:
        """Of the longest job so far, which kept the server busiest."""
        if not (known := self.pace()) or known.tokens < pace.tokens:
            write_json(self.folder / "pace.json", pace)

    def pace(self) -> Pace | None:
        return read_json(file, Pace) if (file := self.folder / "pace.json").exists() else None

    def note_hardware(self, description: str) -> None:
        write(self.folder / f"{digest(description)}.hardware", description)

    def hardware(self) -> list[str]:
        """Everything that has served this model's replies."""
        return sorted(file.read_text() for file in self.folder.glob("[!.]*.hardware"))

    def close(self) -> None:
        if self._own is not None:
            os.fsync(self._files[self._own][0])
        for descriptor, _ in self._files.values():
            os.close(descriptor)
        self._files, self._own = {}, None
