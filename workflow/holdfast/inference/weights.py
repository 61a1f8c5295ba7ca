"""Resolves a model's revision once, and downloads its weights."""

from pathlib import Path

from holdfast import sources
from holdfast.errors import HoldfastError
from holdfast.files import digest, read_json, write_json

# Copies of the weights for other runtimes.
_SKIPPED = ["onnx/*", "original/*", "metal/*", "runs/*", "*.gguf", "*.pth", "*.h5", "*.msgpack", "*.onnx"]


def run(id: str, revision: str | None, pin: str, ledger: str, output: str) -> None:
    """The pin lives in the store, because Snakemake deletes a rule's outputs before it reruns the rule."""
    if Path(id).is_dir():
        files = sorted(file for file in Path(id).iterdir() if file.is_file())
        content = digest({file.name: sha256 for file, sha256 in sources.record(ledger, files).items()})
        write_json(pin, {"id": id, "revision": content, "folder": True})
    elif not Path(pin).exists():
        write_json(pin, {"id": id, "revision": _download(id, revision).name, "folder": False})
    write_json(output, read_json(pin))


def ensure_weights(id: str, revision: str) -> Path:
    """The folder that holds this revision, downloaded again if it was deleted."""
    return Path(id).resolve() if Path(id).is_dir() else _download(id, revision)


def is_downloaded(pin: str) -> bool:
    from huggingface_hub import try_to_load_from_cache

    if not Path(pin).exists():
        return False
    found = read_json(pin)
    return found["folder"] or isinstance(
        try_to_load_from_cache(found["id"], "config.json", None, found["revision"]), str
    )


def _download(id: str, revision: str | None) -> Path:
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    disable_progress_bars()
    try:
        return Path(snapshot_download(id, revision=revision, ignore_patterns=_SKIPPED))
    except Exception as error:
        # The hub client raises from several unrelated families.
        raise HoldfastError(f"{id} is no folder, and could not be downloaded: {str(error).strip()}") from None
