"""Merges the user's config over the defaults, and validates the result."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
import yaml

from holdfast.config.mistakes import Mistakes
from holdfast.config.references import check_references
from holdfast.config.schema import Config
from holdfast.errors import HoldfastError, nearest
from holdfast.home import ROOT

# An entry of the user's that starts a study afresh under one of these names replaces ours, and is not merged over it.
_YIELDING = ("audit", "open_questions", "adaptive_pushback", "imported", "option_order", "confidence", "temperature")
_OF_A_PAPER = ("published", "verdicts")
FROM_FILES = ("system", "nudge", "persona", "turns", "withdrawal")
# Completes a study from a file that it names, given config and a way to find the file.
FillIn = Callable[[dict[str, Any], str, Callable[[str], str]], None]


def load(user: Mapping[str, Any], folders: Sequence[Path], mistakes: Mistakes, fill_in: FillIn) -> Config | None:
    """`user` is what Snakemake read from --configfile and --config. What is wrong is left out, and noted."""
    defaults: dict[str, Any] = {}
    for file in sorted((ROOT / "config").rglob("*.yaml")):
        defaults = merge(defaults, read_yaml(file))
    user = _with_word_keys(user)
    raw, anchored = merge(_yielded(defaults, user), user), partial(_anchored, folders)
    if isinstance(studies := raw["studies"], dict):
        raw["studies"] = {}
        for name in studies:
            with mistakes.noting(name):
                study = _without_foreign_paper(_extended(studies, [name]), defaults["studies"])
                if isinstance(study, dict) and isinstance(study.get("dialogues"), str):
                    fill_in(completed := raw | {"studies": {name: study}}, name, anchored)
                    study = completed["studies"][name]
                raw["studies"][name] = study
    _read_text_files(raw, anchored, mistakes)
    usable = mistakes.pruned(raw, Config)
    if usable is None:
        return None
    # Not strict, because Snakemake passes the values nested in --config as text.
    config = msgspec.convert(usable, Config, strict=False)
    _anchor_paths(config, anchored)
    check_references(config, mistakes)
    return config


def read_yaml(file: Path) -> dict[str, Any]:
    try:
        with file.open("rb") as stream:
            return yaml.load(stream, yaml.CSafeLoader) or {}
    except yaml.YAMLError as error:
        raise HoldfastError(f"{file} is not valid YAML: {error}") from None


def merge(base: Any, over: Any) -> Any:
    """Dicts merge and all else replaces, as in Snakemake."""
    if isinstance(base, Mapping) and isinstance(over, Mapping):
        return {**base, **{key: merge(base.get(key), value) for key, value in over.items()}}
    return over


def _with_word_keys(value: Any) -> Any:
    """YAML reads a bare yes or no as a truth value, even as a key."""
    if not isinstance(value, Mapping):
        return value
    return {("yes" if key else "no") if isinstance(key, bool) else key: _with_word_keys(v) for key, v in value.items()}


def _yielded(defaults: dict[str, Any], user: dict[str, Any]) -> dict[str, Any]:
    studies, groups = (part if isinstance(part := user.get(key), dict) else {} for key in ("studies", "groups"))
    for name in _YIELDING:
        entry = studies.get(name) if isinstance(studies.get(name), dict) else {}
        if entry and entry.get("extends") == name:
            del entry["extends"]
        elif name in groups or (entry and {"extends", "protocol"} & set(entry)):
            del defaults["studies"][name]
            defaults["groups"] = {key: [s for s in each if s != name] for key, each in defaults["groups"].items()}
    return defaults


def _extended(studies: dict[str, Any], chain: list[str]) -> Any:
    study = studies[chain[-1]]
    parent = study.get("extends") if isinstance(study, dict) else None
    if not isinstance(parent, str):
        return study
    key = f"studies.{chain[-1]}.extends"
    if parent not in studies:
        raise HoldfastError(f"{key}: unknown study '{parent}'. {nearest(parent, studies)}")
    if parent in chain:
        raise HoldfastError(f"{key}: {' extends '.join([*chain, parent])}, which is a circle.")
    # Labels and corrections belong to one study's replies, and consent to embed items to one study's data.
    inherited = merge(_extended(studies, [*chain, parent]), {"labels": None, "corrections": None, "embed_items": False})
    return merge(inherited, study)


def _without_foreign_paper(study: Any, built_in: dict[str, Any]) -> Any:
    """A paper's verdicts, figures and notes are about its models, so a study that has none of them goes without."""
    if not isinstance(study, dict) or not isinstance(study.get("models"), list):
        return study
    for source in (each for each in built_in.values() if each.get("paper") and each["paper"] == study.get("paper")):
        if not any(model in source["paper"]["models"] for model in study["models"]):
            about_it = {name: None for name, table in source["tables"].items() if table["statistic"] in _OF_A_PAPER}
            notes = [] if study.get("notes") == source["notes"] else study.get("notes", [])
            return merge(study, {"paper": None, "tables": about_it, "notes": notes})
    return study


def _read_text_files(raw: dict[str, Any], anchored: Callable[[str], str], mistakes: Mistakes) -> None:
    """In a level, `{path: FILE}` stands for the file's text. A script has a turn on each line."""
    factors = raw["levels"].items() if isinstance(raw["levels"], dict) else ()
    levels = [
        (f"{factor}.{name}", level)
        for factor, each in factors
        if isinstance(each, dict)
        for name, level in each.items()
    ]
    for name, level, key in ((n, level, key) for n, level in levels if isinstance(level, dict) for key in FROM_FILES):
        if isinstance(level.get(key), dict) and list(level[key]) == ["path"]:
            file = Path(anchored(str(level[key]["path"])))
            try:
                text = file.read_text(encoding="utf-8-sig").strip()
            except (OSError, UnicodeDecodeError) as error:
                text = "unread"
                mistakes.add(f"levels.{name}.{key}", f"{file} cannot be read as UTF-8 text: {error}.")
            if not text:
                mistakes.add(f"levels.{name}.{key}", f"{file} is empty.")
            lines = [line.strip() for line in text.splitlines() if line.strip()]
            level[key] = lines if key in ("turns", "withdrawal") else text


def _anchored(folders: Sequence[Path], path: str) -> str:
    """A relative path is looked for in the working directory, then in these folders."""
    given = Path(path).expanduser()
    return str(next((p for p in [given, *(f / given for f in folders)] if p.exists()), given))


def _anchor_paths(config: Config, anchored: Callable[[str], str]) -> None:
    config.data_dir = config.data_dir and anchored(config.data_dir)
    config.engine.python = config.engine.python and anchored(config.engine.python)
    for dataset in config.datasets.values():
        dataset.path = dataset.path and anchored(dataset.path)
        if dataset.path and dataset.images:
            beside_the_file = Path(dataset.path).parent / dataset.images
            dataset.images = str(beside_the_file) if beside_the_file.is_dir() else anchored(dataset.images)
    for study in config.studies.values():
        for key, path in study.side_files.items():
            setattr(study, key, anchored(path))
    for document in config.documents.values():
        given = document.path
        document.path = (
            {c: anchored(file) for c, file in given.items()} if isinstance(given, dict) else given and anchored(given)
        )
    for model in config.models.values():
        if model.is_local and Path(anchored(model.id)).is_dir():
            model.id = anchored(model.id)
