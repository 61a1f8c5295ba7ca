"""Downloads a benchmark's file from Hugging Face at its pinned revision."""

import shutil

from huggingface_hub import hf_hub_download, try_to_load_from_cache

from holdfast.config.schema import Hub
from holdfast.errors import HoldfastError
from holdfast.files import replacing


def run(hub: Hub, local: str | None, file: str) -> None:
    try:
        cached = hf_hub_download(hub.repo, hub.file, repo_type="dataset", revision=hub.revision)
    except Exception as error:
        # The hub client raises from several unrelated families, and the advice is the same for all.
        raise HoldfastError(
            f"{hub.file} could not be downloaded from {hub.repo} at {hub.revision}: {str(error).strip()}\n"
            f"To use a local copy, save it as DIR/{local} and add --config data_dir=DIR (see docs/data.md)."
        ) from None
    _copy(cached, file)


def rehearse(hub: Hub, file: str) -> bool:
    cached = try_to_load_from_cache(hub.repo, hub.file, repo_type="dataset", revision=hub.revision)
    if isinstance(cached, str):
        _copy(cached, file)
    return isinstance(cached, str)


def _copy(cached: str, file: str) -> None:
    with replacing(file) as partial:
        shutil.copyfile(cached, partial)
