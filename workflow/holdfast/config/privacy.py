"""Takes addresses, paths and secrets out of what goes into a transcript, a report or a pack."""

import re
from pathlib import Path, PurePosixPath
from typing import Any

from msgspec.structs import replace

from holdfast.config.design import Design
from holdfast.config.schema import Dataset, Document, Model

WITHHELD = "withheld"
LOCAL_FOLDER = "local folder"
_SECRET_FLAG = re.compile(r"--[\w-]*(?:key|token|secret|password)")
_PLACE = re.compile(r"[/~]|\.\.?/|\w+://")


def public_design(design: Design) -> Design:
    study = design.study
    names = {key: packed_name(key, path) for key, path in study.side_files.items()}
    return replace(
        design,
        study=replace(study, dialogues=study.dialogues and WITHHELD, **names),
        documents={name: Document(path=WITHHELD) if each.path else each for name, each in design.documents.items()},
        models={name: _public_model(model) for name, model in design.models.items()},
        partners={name: _public_model(model) for name, model in design.partners.items()},
        datasets={name: _public_dataset(dataset) for name, dataset in design.datasets.items()},
    )


def packed_name(key: str, path: str) -> str:
    return key + PurePosixPath(path).suffix


def public_identity(identity: dict[str, Any]) -> dict[str, Any]:
    arguments = {"server_args": _public_arguments(identity["server_args"])} if "server_args" in identity else {}
    return identity | {"id": public_id(identity["id"])} | arguments


def public_id(id: str) -> str:
    """Some servers name a model by the path of its weights."""
    return PurePosixPath(id).name if _PLACE.match(id) else id


def _public_model(model: Model) -> Model:
    return replace(
        model,
        id=LOCAL_FOLDER if model.is_local and Path(model.id).is_dir() else public_id(model.id),
        endpoint=model.endpoint and WITHHELD,
        api_key_env=None,
        server_args=_public_arguments(model.server_args),
    )


def _public_dataset(dataset: Dataset) -> Dataset:
    if dataset.builtin:
        return dataset
    return Dataset(
        WITHHELD,
        sample=dataset.sample,
        seed=dataset.seed,
        title=dataset.title,
        credit=dataset.credit,
        groups=dataset.groups,
    )


def _public_arguments(arguments: list[str]) -> list[str]:
    public, flag = [], ""
    for word in arguments:
        name, equals, value = word.partition("=") if word.startswith("--") else ("", "", word)
        flag = name or flag
        is_private = _SECRET_FLAG.fullmatch(flag) or _PLACE.match(value) or '"/' in value
        public.append(name + equals + (WITHHELD if value and is_private else value))
    return public
