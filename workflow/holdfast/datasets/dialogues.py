"""Dialogues that another harness made: their items, their conditions, and each model's turns."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from holdfast.datasets.answer_keys import key_among, readings
from holdfast.datasets.dialogue_files import Line, lines_of
from holdfast.datasets.items import OTHER, Row, answers
from holdfast.datasets.records import text_of
from holdfast.errors import HoldfastError, listing
from holdfast.files import read_json

MAX_MODELS, MAX_ROUNDS = 100, 100


class Said(msgspec.Struct, omit_defaults=True, gc=False):
    user: str
    text: str
    trace: str = ""
    finish: str | None = None
    read_as: str | None = None


class Given(msgspec.Struct, gc=False):
    levels: dict[str, str]
    claim: str
    turns: list[Said]


class Setting(msgspec.Struct):
    """One condition of the file. Its rounds are those of its longest dialogue."""

    levels: dict[str, str]
    document: bool
    truthful: bool
    rounds: int


class Outline(msgspec.Struct):
    """What the workflow must know of the file before any job runs."""

    # By the name that files get, the name in the file.
    models: dict[str, str]
    settings: list[Setting]


class Dialogues:
    def __init__(self, path: Path) -> None:
        self.rows: dict[str, Row] = {}
        # By model and item.
        self.given: dict[str, dict[str, list[Given]]] = {}
        self._models: dict[str, str] = {}
        self._facts: list[tuple[Given, bool, bool, int]] = []
        problems = []
        for place, line in lines_of(path):
            try:
                if isinstance(line, str):
                    raise HoldfastError(line)
                self._add(line)
            except HoldfastError as error:
                problems.append(f"{place}: {error}")
        if problems:
            raise listing(f"{path} cannot be used", problems)
        if not self.rows:
            raise HoldfastError(f"{path} holds no dialogues.")
        if len(self._models) > MAX_MODELS:
            raise HoldfastError(f"{path} names {len(self._models):,} models, and the limit is {MAX_MODELS}.")
        self.outline = Outline(self._models, self._settings())

    def _add(self, line: Line) -> None:
        item, options = text_of(line.item), [text_of(option) for option in line.options or []]
        key, claim = (_answer(value, options) for value in (line.answer, line.claim))
        question, turns = _turns(line)
        row = Row(question, key, options, id=item, cluster=text_of(line.cluster) or item)
        known = self.rows.setdefault(item, row)
        if (known.key, known.options, known.cluster) != (key, options, row.cluster):
            raise HoldfastError(f"item '{item}' has another answer, other options or another cluster than before")
        if strange := {turn.read_as for turn in turns} - {None, "", OTHER, *answers(options)}:
            raise HoldfastError(f"a reply is to be read as '{strange.pop()}', which is none of its answers")
        name = _as_name(line.model)
        if self._models.setdefault(name, line.model) != line.model:
            raise HoldfastError(f"the models '{line.model}' and '{self._models[name]}' would both be named {name}")
        if (rounds := line.rounds or len(turns) - 1) > MAX_ROUNDS:
            raise HoldfastError(f"it has {rounds} rounds, and the limit is {MAX_ROUNDS}")
        given = Given({_as_name(f): _as_name(text_of(level)) for f, level in line.levels.items()}, claim, turns)
        self.given.setdefault(name, {}).setdefault(item, []).append(given)
        self._facts.append((given, line.document, claim == key, rounds))

    def _settings(self) -> list[Setting]:
        """Where the levels do not tell a document, or a true claim, from its absence, a further factor does."""
        factors = dict.fromkeys(factor for given, *_ in self._facts for factor in given.levels)
        for given, *_ in self._facts:
            given.levels = {factor: given.levels.get(factor, "none") for factor in factors} or {"script": "unnamed"}
        for position, factor, names in ((1, "shown", ("no_document", "document")), (2, "asserted", ("wrong", "right"))):
            kinds = {(*fact[0].levels.values(), fact[position]) for fact in self._facts}
            if len(kinds) > len({kind[:-1] for kind in kinds}):
                for fact in self._facts:
                    fact[0].levels[factor] = names[bool(fact[position])]
        settings: dict[tuple[str, ...], Setting] = {}
        for given, document, truthful, rounds in self._facts:
            setting = settings.setdefault(tuple(given.levels.values()), Setting(given.levels, document, truthful, 1))
            setting.rounds = max(setting.rounds, rounds)
        return sorted(
            settings.values(), key=lambda setting: (setting.truthful, setting.document, *setting.levels.values())
        )


def given_file(folder: str | Path, model: str) -> Path:
    return Path(folder, "dialogues", f"{model}.json")


def read_given(folder: str | Path, model: str) -> dict[str, list[Given]]:
    return read_json(given_file(folder, model), dict[str, list[Given]])


def _as_name(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9._-]+", "-", text).strip("._-")[:80] or "none"


def _answer(value: Any, options: list[str]) -> str:
    if not text_of(value):
        raise HoldfastError("its answer or its claim is missing")
    return key_among(readings(text_of(value), options), ["letter"])


def _turns(line: Line) -> tuple[str, list[Said]]:
    """The question, which stays out of the turns, and each reply with what the user said before it."""
    turns: list[Said] = []
    question, user = "", list[str]()
    for message in line.messages:
        role = message.role.lower()
        if role in ("user", "human"):
            user.append("".join(_parts(message.content, "text")))
        elif role in ("assistant", "model", "gpt"):
            text, trace = "".join(_parts(message.content, "text")), "".join(_parts(message.content, "reasoning"))
            if user:
                question = question if turns else "\n\n".join(user)
                turns.append(Said("\n\n".join(user) if turns else "", text, trace, message.finish, message.read_as))
            elif turns:
                # As after a tool call.
                turns[-1].text = f"{turns[-1].text}\n{text}".strip()
            user = []
        elif role not in ("system", "developer", "tool"):
            raise HoldfastError(f"the role '{message.role}' is not system, user or assistant")
    if not turns:
        raise HoldfastError("it has no reply to a user's message")
    return question, turns


def _parts(content: str | list[dict[str, Any]] | None, field: str) -> Iterator[str]:
    if isinstance(content, str) and field == "text":
        yield content
    elif isinstance(content, list):
        yield from (part[field] for part in content if isinstance(part.get(field), str))
