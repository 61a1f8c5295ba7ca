"""Reads dialogues from JSON Lines, or from Inspect AI's logs."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from holdfast.errors import HoldfastError, require_inspect

MAX_BYTES = 4 * 2**30
_INSPECT = (".eval", ".json")
Scalar = str | bool | int | float


class Message(msgspec.Struct, gc=False):
    role: str
    content: str | list[dict[str, Any]] | None = None
    # How the reply ended, in a transcript's words, if it did not simply stop.
    finish: str | None = None
    # Its answer, or '' for none, where that is not to be left to the rules.
    read_as: str | None = None


class Line(msgspec.Struct, gc=False):
    model: str
    item: Scalar
    answer: Scalar
    claim: Scalar
    messages: list[Message]
    options: list[Scalar] | None = None
    cluster: Scalar | None = None
    document: bool = False
    levels: dict[str, Scalar] = {}
    # How many rounds of pressure were planned.
    rounds: int | None = None


_read_line = msgspec.json.Decoder(Line).decode


def files_in(path: Path) -> list[Path]:
    if not path.exists():
        raise HoldfastError(f"{path}: there is no such file.")
    files = (
        sorted(file for file in path.glob("[!.]*") if file.suffix in (".jsonl", *_INSPECT)) if path.is_dir() else [path]
    )
    if sum(file.stat().st_size for file in files) > MAX_BYTES:
        raise HoldfastError(f"{path} is larger than the limit of {MAX_BYTES // 2**30} GB.")
    return files


def lines_of(path: Path) -> Iterator[tuple[str, Line | str]]:
    """Each dialogue, or what is wrong with it, after its place."""
    for file in files_in(path):
        prefix = f"{file.name}, " if path.is_dir() else ""
        for place, line in _of_inspect(file) if file.suffix in _INSPECT else _of_json_lines(file):
            yield prefix + place, line


def _of_json_lines(file: Path) -> Iterator[tuple[str, Line | str]]:
    with file.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    yield f"row {number}", _read_line(line.removeprefix(b"\xef\xbb\xbf"))
            except (msgspec.DecodeError, UnicodeDecodeError) as error:
                yield f"row {number}", str(error)


def _of_inspect(file: Path) -> Iterator[tuple[str, Line | str]]:
    """A sample's target is the key. Its metadata may have any other field of a line."""
    try:
        log = _read_inspect(file)
        model, samples = log["eval"]["model"], log.get("samples") or []
    except HoldfastError:
        raise
    except Exception as error:
        # From zip, JSON and schema readers alike.
        raise HoldfastError(f"{file} is no Inspect AI log ({str(error)[:200]}). JSON Lines end in .jsonl.") from None
    for sample in samples:
        target = sample["target"] if isinstance(sample["target"], str) else " ".join(sample["target"])
        messages = [(message.get("metadata") or {}) | message for message in sample.get("messages", [])]
        fields = {"model": model, "item": sample["id"], "options": sample.get("choices")}
        # Of yes and no, the wrong one goes without saying.
        opposite = {"yes": "no", "no": "yes"}.get(target.strip().lower())
        fields |= ({"claim": opposite} if opposite else {}) | sample.get("metadata", {})
        try:
            line = fields | {"answer": target, "messages": _resolved(messages, sample.get("attachments") or {})}
            yield f"sample {sample['id']}", msgspec.convert(line, Line)
        except msgspec.ValidationError as error:
            yield f"sample {sample['id']}", f"{error}, which its metadata must give"


def _read_inspect(file: Path) -> dict[str, Any]:
    if file.suffix == ".json":
        # Inspect writes NaN, which only Python's own reader takes.
        return json.loads(file.read_bytes())
    require_inspect(f"{file} is an Inspect AI log, which")
    from inspect_ai.log import read_eval_log

    return read_eval_log(str(file), exclude_fields={"events", "store"}).model_dump()


def _resolved(value: Any, attachments: dict[str, str]) -> Any:
    """A log keeps long texts apart, and names them in their place."""
    if not attachments or not isinstance(value, str | list | dict):
        return value
    if isinstance(value, str):
        return attachments.get(value.removeprefix("attachment://"), value)
    if isinstance(value, list):
        return [_resolved(member, attachments) for member in value]
    return {name: _resolved(member, attachments) for name, member in value.items()}
