"""Finds the key at which config fails its schema, and says what would be valid there."""

from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import msgspec

from holdfast.errors import nearest


def explain(value: Any, kind: Any, path: str = "") -> str:
    """Why `value` is not a `kind`, at the deepest key that shows it. Empty if it is one."""
    try:
        msgspec.convert(value, kind, strict=False)
        return ""
    except msgspec.ValidationError as error:
        reason = f"{path}: {error}."
    return next(filter(None, (_inside(value, option, path) for option in _options(kind))), reason)


def _options(kind: Any) -> list[Any]:
    if get_origin(kind) is Annotated:
        return _options(get_args(kind)[0])
    if get_origin(kind) in (Union, UnionType):
        return [option for member in get_args(kind) for option in _options(member)]
    return [kind]


def _inside(value: Any, kind: Any, path: str) -> str:
    origin, arguments = get_origin(kind), get_args(kind)
    prefix = f"{path}." if path else ""
    if origin is Literal:
        return f"{path}: unknown value '{value}'. {nearest(str(value), arguments)}"
    if origin is list and isinstance(value, list):
        parts = [(member, arguments[0], f"{path}[{i}]") for i, member in enumerate(value)]
    elif origin is dict and isinstance(value, dict):
        for key in value:
            if explain(key, arguments[0]):
                return f"{prefix}{key}: a name is text made of letters, digits, '.', '_' and '-'."
        parts = [(member, arguments[1], f"{prefix}{key}") for key, member in value.items()]
    elif isinstance(kind, type) and issubclass(kind, msgspec.Struct) and isinstance(value, dict):
        fields = {field.name: field.type for field in msgspec.structs.fields(kind)}
        for key in value:
            if key not in fields:
                return f"unknown key '{prefix}{key}'. {nearest(str(key), fields)}"
        parts = [(member, fields[key], f"{prefix}{key}") for key, member in value.items()]
    else:
        return ""
    return next(filter(None, (explain(*part) for part in parts)), "")
