"""Where the workflow's own files are, in a checkout or in an installed package."""

import os
import subprocess
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
ROOT = PACKAGE / "packaged" if (PACKAGE / "packaged").is_dir() else PACKAGE.parents[1]


def cache_folder() -> Path:
    """For what belongs to the machine and not to a study: engines, compiled kernels and the canary's receipts."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "holdfast"


def commit() -> str | None:
    """The checkout's commit, ending in '-dirty' if it has been edited. An installed package has none."""
    if not (ROOT / ".git").exists():
        return None
    command = ["git", "-C", str(ROOT), "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
    try:
        return subprocess.run(command, capture_output=True, text=True).stdout.strip() or None
    except FileNotFoundError:
        return None
