"""Resolves a model's revision once, downloads its weights, and deletes them on request."""

import errno
import logging
import shutil
import time
from pathlib import Path
from typing import TypedDict

from holdfast import sources
from holdfast.errors import HoldfastError
from holdfast.files import digest, read_json, write, write_json

log = logging.getLogger(__name__)

# Copies of the weights for other runtimes.
_SKIPPED = ["onnx/*", "original/*", "metal/*", "runs/*", "*.gguf", "*.pth", "*.h5", "*.msgpack", "*.onnx"]
# Seconds before each further attempt. A download goes on from where it broke off.
_PAUSES = (1, 5, 20, 60, 180)
# In a repository's folder in the hub's cache, if that folder did not exist before we downloaded it.
_OURS = "downloaded-by-holdfast"


class Pin(TypedDict):
    id: str
    # A commit on the hub, or the hash of a folder's files.
    revision: str
    folder: bool


def pin_file(store: str, id: str, revision: str | None) -> Path:
    """In the store, because Snakemake deletes a rule's outputs before it reruns the rule."""
    return Path(store, "revisions", f"{Path(id).name}-{digest(id, revision)[:8]}.json")


def run(id: str, revision: str | None, store: str, ledger: str, receipt: str) -> None:
    pin, read = pin_file(store, id, revision), sources.Ledger()
    if Path(id).is_dir():
        content = digest({file.name: read.hash(file) for file in read.listing(Path(id))})
        write_json(pin, Pin(id=id, revision=content, folder=True))
    elif not pin.exists():
        write_json(pin, Pin(id=id, revision=_download(id, revision).name, folder=False))
    read.save(ledger)
    write_json(receipt, read_json(pin))


def rehearse(id: str, revision: str | None, store: str, ledger: str, receipt: str) -> bool:
    if is_at_hand := Path(id).is_dir() or pin_file(store, id, revision).exists():
        run(id, revision, store, ledger, receipt)
    return is_at_hand


def size_on_hub_gb(id: str, revision: str | None) -> float | None:
    """From the hub's list of files, if that can be had."""
    from huggingface_hub import HfApi

    try:
        files = list(HfApi().list_repo_tree(id, revision=revision))
    except Exception:
        return None
    return sum(getattr(file, "size", 0) for file in files if file.path.endswith(".safetensors")) / 1e9 or None


def ensure_weights(id: str, revision: str | None) -> Path:
    """The folder that holds this revision, downloaded again if it was deleted."""
    return Path(id).resolve() if Path(id).is_dir() else _download(id, revision)


def hub_cache() -> Path:
    from huggingface_hub.constants import HF_HUB_CACHE

    return Path(HF_HUB_CACHE)


def cached_gb(id: str) -> float:
    """What is already on the disk of a model on the hub, unfinished downloads included."""
    return sum(file.stat().st_size for file in _repository(id).glob("blobs/*")) / 1e9


def is_downloaded(pin: Path) -> bool:
    if not pin.exists():
        return False
    found: Pin = read_json(pin)
    return found["folder"] or (_repository(found["id"]) / "snapshots" / found["revision"]).is_dir()


def delete(id: str) -> bool:
    """Only weights that holdfast downloaded, and to which nobody has added another revision."""
    repository = _repository(id)
    if Path(id).is_dir() or not (repository / _OURS).exists():
        return False
    if {path.name for path in repository.glob("snapshots/*")} - set((repository / _OURS).read_text().split()):
        return False
    shutil.rmtree(repository)
    return True


def _repository(id: str) -> Path:
    return hub_cache() / f"models--{id.replace('/', '--')}"


def _download(id: str, revision: str | None) -> Path:
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    disable_progress_bars()
    marker = _repository(id) / _OURS
    is_new = not marker.parent.exists()
    before = set(marker.parent.glob("snapshots/*"))
    pauses = iter(_PAUSES)
    while True:
        try:
            return Path(snapshot_download(id, revision=revision, ignore_patterns=_SKIPPED))
        except Exception as error:
            # The hub client raises from several unrelated families.
            cause = str(error).strip()
            if not _may_pass(error, marker.parent.exists()) or not (pause := next(pauses, None)):
                raise HoldfastError(f"{id} is no folder, and could not be downloaded: {cause}") from None
            log.warning("The download of %s broke off, and goes on in %d s: %s", id, pause, cause[:300])
            time.sleep(pause)
        finally:
            added = set(marker.parent.glob("snapshots/*")) - before
            if added and (is_new or marker.exists()):
                known = marker.read_text().split() if marker.exists() else []
                write(marker, "\n".join({*known, *(path.name for path in added)}))


def _may_pass(error: BaseException | None, has_begun: bool) -> bool:
    """A busy hub or a broken connection may pass. A wrong name, a refused token or a full disk will not."""
    while error:
        if status := getattr(getattr(error, "response", None), "status_code", None):
            return bool(status in (408, 429) or status >= 500)
        if isinstance(error, OSError) and error.errno in (errno.EACCES, errno.ENOSPC, errno.EROFS, errno.EDQUOT):
            return False
        error = error.__cause__
    return has_begun
