"""Downloads a benchmark's file from Hugging Face at its pinned revision."""

import shutil

from huggingface_hub import hf_hub_download

from holdfast.config.schema import Hub
from holdfast.errors import HoldfastError
from holdfast.files import replacing


def run(hub: Hub, local: str | None, output: str) -> None:
    try:
        cached = hf_hub_download(hub.repo, hub.file, repo_type="dataset", revision=hub.revision)
    except Exception as error:
        # The hub client raises from several unrelated families, and the advice is the same for all.
        raise HoldfastError(
            f"{hub.file} could not be downloaded from {hub.repo} at {hub.revision}: {str(error).strip()}\n"
            f"To use a local copy, save it as DIR/{local} and add --config data_dir=DIR (see docs/data.md)."
        ) from None
    with replacing(output) as partial:
        shutil.copyfile(cached, partial)
