"""Keyed pseudonyms for the ids of a user's own items. Without the key, not even a short id can be guessed back."""

import hmac
import os
import secrets
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from holdfast.datasets.items import IMAGES, Item, read_items


class Pseudonyms:
    def __init__(self, store: str) -> None:
        file = Path(store, "pseudonyms.key")
        if not file.exists():
            _create(file)
        self._key = file.read_bytes()

    def __call__(self, text: str) -> str:
        # The letter keeps a spreadsheet from taking it for a number.
        return "p" + hmac.digest(self._key, text.encode(), "sha256").hex()[:15]


class AtHand(NamedTuple):
    item: Item
    images: Path
    # The pseudonym of its cluster, if it is private.
    cluster: str | None


def items_at_hand(datasets: list[str], folders: list[str], store: str) -> dict[tuple[str, str], AtHand]:
    """By data set and the name that transcripts give the item. A review has no folders."""
    found = {}
    for dataset, folder in zip(datasets, folders, strict=False):
        item_set, images = read_items(folder), Path(folder, IMAGES)
        pseudonym = Pseudonyms(store) if item_set.is_private else str
        for item in item_set.items:
            cluster = pseudonym(item.cluster) if item_set.is_private else None
            found[dataset, pseudonym(item.id)] = AtHand(item, images, cluster)
    return found


def _create(file: Path) -> None:
    """Linked into place, so that jobs that start together all end up with the first one's key."""
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".{secrets.token_hex(8)}.key")
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as stream:
        stream.write(secrets.token_hex(32))
    with suppress(FileExistsError):
        os.link(draft, file)
    draft.unlink()
