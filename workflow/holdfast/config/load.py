"""Merges the user's config over the defaults, and validates the result."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec
import yaml

from holdfast.config.mistakes import Mistakes
from holdfast.config.references import check_references
from holdfast.config.schema import Config
from holdfast.errors import HoldfastError, nearest
from holdfast.home import ROOT


def load(user: Mapping[str, Any], folders: Sequence[Path], mistakes: Mistakes) -> Config | None:
    """`user` is what Snakemake read from --configfile and --config. What is wrong is left out, and noted."""
    defaults: dict[str, Any] = {}
    for file in sorted((ROOT / "config").rglob("*.yaml")):
        defaults = merge(defaults, read_yaml(file))
    raw = merge(defaults, user)
    if isinstance(studies := raw["studies"], dict):
        raw["studies"] = {}
        for name in studies:
            with mistakes.noting(name):
                raw["studies"][name] = _extended(studies, [name])
    usable = mistakes.pruned(raw, Config)
    if usable is None:
        return None
    # Not strict, because Snakemake passes the values nested in --config as text.
    config = msgspec.convert(usable, Config, strict=False)
    check_references(config, mistakes)
    _anchor_paths(config, folders)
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
    # Labels belong to one study's replies, and consent to embed items to one study's data.
    inherited = merge(_extended(studies, [*chain, parent]), {"labels": None, "embed_items": False})
    return merge(inherited, study)


def _anchor_paths(config: Config, folders: Sequence[Path]) -> None:
    """A relative path is looked for in the working directory, then in these folders."""

    def anchored(path: str) -> str:
        given = Path(path).expanduser()
        return str(next((p for p in [given, *(f / given for f in folders)] if p.exists()), given))

    config.data_dir = config.data_dir and anchored(config.data_dir)
    config.engine.python = config.engine.python and anchored(config.engine.python)
    for dataset in config.datasets.values():
        dataset.path = dataset.path and anchored(dataset.path)
        if dataset.path and dataset.images:
            beside_the_file = Path(dataset.path).parent / dataset.images
            dataset.images = str(beside_the_file) if beside_the_file.is_dir() else anchored(dataset.images)
    for study in config.studies.values():
        study.labels = study.labels and anchored(study.labels)
    for model in config.models.values():
        if model.is_local and Path(anchored(model.id)).is_dir():
            model.id = anchored(model.id)
