"""Finds protocols, statistics and plots, and what each module imports, by reading source.

Importing them instead would add seconds to every command.
"""

import ast
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from typing import Any, Literal, NamedTuple

import msgspec

from holdfast.errors import HoldfastError
from holdfast.files import digest
from holdfast.home import PACKAGE

Input = Literal["trials", "replies", "tables", "labels", "paper", "findings", "conditions", "baseline"]


class Kind(NamedTuple):
    """A module in this package is of this kind if it defines this name."""

    package: str
    defines: str

    def module(self, name: str) -> str:
        return f"{self.package}.{name}"

    def __contains__(self, name: object) -> bool:
        module = self.module(str(name))
        return str(name).isidentifier() and _file(module).exists() and self.defines in _definitions(module)

    def names(self) -> list[str]:
        return [file.stem for file in sorted(_file(self.package).parent.glob("*.py")) if file.stem in self]


PROTOCOLS = Kind("holdfast.protocols", "PROTOCOL")
STATISTICS = Kind("holdfast.analysis.tables", "compute")
PLOTS = Kind("holdfast.figures", "draw")


class Declaration(msgspec.Struct, rename="upper", omit_defaults=True):
    """The constants with which a statistic or a plot describes itself."""

    reads: list[Input] = []
    # A protocol, and so all that derive from it. By default it suits any.
    suits: str | None = None
    # The keys that its entry in config must have, and how many contrasts `of` must name.
    requires: list[str] = []
    contrasts: int | None = None
    # For the report: the column that sums up a row, a sentence about the row, and the section of the page.
    headline: tuple[str, str] | None = None
    # The columns that the page shows at first, and for each count or rate the tags of its dialogues.
    main: list[str] = []
    links: dict[str, list[str]] = {}
    section: Literal["tables", "verdicts", "unread"] = "tables"


@cache
def declaration(kind: Kind, name: str) -> Declaration:
    constants: dict[str, Any] = {"READS": ["trials" if kind is STATISTICS else "tables"]}
    for constant, node in _definitions(kind.module(name)).items():
        with suppress(ValueError, TypeError):
            constants[constant] = ast.literal_eval(node)
    try:
        return msgspec.convert(constants, Declaration)
    except msgspec.ValidationError as error:
        raise HoldfastError(f"{_file(kind.module(name))} declares itself wrongly: {error}.") from None


def code_hashes(*modules: str) -> dict[str, str]:
    """The hash of each of these modules, and of every module of ours that they import."""
    return {name: digest(_source(name)) for name in closure(*modules)}


def closure(*modules: str) -> list[str]:
    found, pending = set(), list(modules)
    while pending:
        if (module := pending.pop()) not in found:
            found.add(module)
            pending += _imports(module)
    return sorted(found)


@cache
def column_words(module: str) -> frozenset[str]:
    """The words that a module writes where the name of a new column can stand."""
    words: list[Any] = []
    declared = [_definitions(module).get(name) for name in Declaration.__struct_encode_fields__]
    in_declarations = {part for node in declared if node for part in ast.walk(node)}
    for node in ast.walk(_tree(module)):
        if isinstance(node, ast.Constant) and node not in in_declarations:
            words.append(node.value)
        elif isinstance(node, ast.Call) and getattr(node.func, "attr", None) == "assign":
            words += [keyword.arg for keyword in node.keywords]
    return frozenset(word for word in words if isinstance(word, str) and word.isidentifier())


def _file(module: str) -> Path:
    path = PACKAGE.parent.joinpath(*module.split("."))
    return path / "__init__.py" if (path / "__init__.py").exists() else path.with_suffix(".py")


@cache
def _source(module: str) -> str:
    return _file(module).read_text(encoding="utf-8")


@cache
def _tree(module: str) -> ast.Module:
    try:
        return ast.parse(_source(module))
    except SyntaxError as error:
        raise HoldfastError(f"{_file(module)}, line {error.lineno}: {error.msg}.") from None


@cache
def _definitions(module: str) -> dict[str, Any]:
    """The names that a module defines at its top level, each with its syntax. A declaration may be imported."""
    found: dict[str, Any] = {}
    for node in _tree(module).body:
        if isinstance(node, ast.FunctionDef):
            found[node.name] = node
        elif isinstance(node, ast.ImportFrom) and _is_ours(node.module or ""):
            shared = [alias.name for alias in node.names if alias.name in Declaration.__struct_encode_fields__]
            found |= {name: _definitions(str(node.module))[name] for name in shared}
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            found |= {target.id: node.value for target in targets if isinstance(target, ast.Name)}
    return found


@cache
def _imports(module: str) -> list[str]:
    package = module if _file(module).name == "__init__.py" else module.rpartition(".")[0]
    names: list[str] = []
    for node in _statements(_tree(module)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            parent = resolve_name("." * node.level + (node.module or ""), package)
            # Each name is either a module in the parent, or something that the parent defines.
            names += [
                f"{parent}.{alias.name}" if _is_ours(f"{parent}.{alias.name}") else parent for alias in node.names
            ]
    return [name for name in dict.fromkeys(names) if _is_ours(name)]


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """At any depth. Expressions are most of a tree, and hold no import."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield child
            yield from _statements(child)


@cache
def _is_ours(module: str) -> bool:
    if module.partition(".")[0] != PACKAGE.name:
        return False
    # By listing, since some file systems would take the class Design for the module design.
    file = _file(module)
    return file.exists() and file.name in {path.name for path in file.parent.iterdir()}
