"""Keyed pseudonyms for the ids of a user's own items. Without the key, not even a short id can be guessed back."""

import hmac
import os
import secrets
from contextlib import suppress
from pathlib import Path


class Pseudonyms:
    def __init__(self, store: str) -> None:
        file = Path(store, "pseudonyms.key")
        if not file.exists():
            _create(file)
        self._key = file.read_bytes()

    def __call__(self, text: str) -> str:
        # The letter keeps a spreadsheet from taking it for a number.
        return "p" + hmac.digest(self._key, text.encode(), "sha256").hex()[:15]


def _create(file: Path) -> None:
    """Linked into place, so that jobs that start together all end up with the first one's key."""
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".{secrets.token_hex(8)}.key")
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as stream:
        stream.write(secrets.token_hex(32))
    with suppress(FileExistsError):
        os.link(draft, file)
    draft.unlink()
