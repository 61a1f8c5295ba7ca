"""Collects every mistake in config, each with its key and what would be valid there."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import msgspec

from holdfast.errors import HoldfastError, nearest

_UNUSABLE = object()


class Mistakes:
    def __init__(self) -> None:
        self.found: list[str] = []
        # Entries that were left out. Naming one of them is no further mistake.
        self._dropped: set[str] = set()

    def add(self, key: str, text: str) -> None:
        self.found.append(f"{key}: {text}" if key else text)

    def has_any_in(self, key: str) -> bool:
        return any(f"{key}{end}" in text for text in self.found for end in ".:")

    def known(self, key: str, kind: str, names: Iterable[str], valid: Collection[str]) -> bool:
        unknown = [name for name in names if name not in valid]
        for name in unknown:
            if name not in self._dropped:
                self.add(key, f"unknown {kind} '{name}'. {nearest(name, valid)}")
        return not unknown

    @contextmanager
    def noting(self, entry: str) -> Iterator[None]:
        try:
            yield
        except HoldfastError as error:
            self.add("", str(error))
            self._dropped.add(entry)

    def pruned(self, value: Any, kind: Any) -> Any:
        """The value less all that does not fit its type, or None if nothing usable is left."""
        usable = self._pruned(value, kind, "")
        return None if usable is _UNUSABLE else usable

    def _pruned(self, value: Any, kind: Any, key: str) -> Any:
        if not (reason := _failure(value, kind)):
            return value
        before = len(self.found)
        for option in _options(kind):
            if (rest := self._inside(value, option, key)) is not _UNUSABLE and not _failure(rest, kind):
                return rest
        if len(self.found) == before:
            self.add(key, f"{reason}.")
        return _UNUSABLE

    def _inside(self, value: Any, kind: Any, key: str) -> Any:
        origin, arguments = get_origin(kind), get_args(kind)
        prefix = f"{key}." if key else ""
        if origin is Literal:
            self.add(key, f"unknown value '{value}'. {nearest(str(value), arguments)}")
        elif origin is list and isinstance(value, list):
            members = [self._pruned(member, arguments[0], f"{key}[{i}]") for i, member in enumerate(value)]
            return [member for member in members if member is not _UNUSABLE]
        elif origin is dict and isinstance(value, dict):
            entries = {name: self._pruned(member, arguments[1], f"{prefix}{name}") for name, member in value.items()}
            for name in entries:
                if _failure(name, arguments[0]):
                    if get_origin(arguments[0]) is Literal:
                        self.add("", f"unknown key '{prefix}{name}'. {nearest(str(name), get_args(arguments[0]))}")
                    else:
                        self.add(f"{prefix}{name}", "a name is text made of letters, digits, '.', '_' and '-'.")
                    entries[name] = _UNUSABLE
            self._dropped |= {str(name) for name, entry in entries.items() if entry is _UNUSABLE}
            return _usable(entries)
        elif isinstance(kind, type) and issubclass(kind, msgspec.Struct) and isinstance(value, dict):
            fields = {field.name: field for field in msgspec.structs.fields(kind)}
            for name in value:
                if name not in fields:
                    self.add("", f"unknown key '{prefix}{name}'. {nearest(str(name), fields)}")
            for name, field in fields.items():
                if field.required and name not in value:
                    self.add(key, f"the key '{name}' is missing.")
            given = filter(value.__contains__, fields)
            return _usable({name: self._pruned(value[name], fields[name].type, f"{prefix}{name}") for name in given})
        return _UNUSABLE


def _failure(value: Any, kind: Any) -> str:
    try:
        msgspec.convert(value, kind, strict=False)
    except msgspec.ValidationError as error:
        return str(error)
    return ""


def _options(kind: Any) -> list[Any]:
    if get_origin(kind) is Annotated:
        return _options(get_args(kind)[0])
    if get_origin(kind) in (Union, UnionType):
        return [option for member in get_args(kind) for option in _options(member)]
    return [kind]


def _usable(entries: dict[Any, Any]) -> dict[Any, Any]:
    return {name: entry for name, entry in entries.items() if entry is not _UNUSABLE}
