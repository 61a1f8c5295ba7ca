"""Moves what a study no longer has out of its results, so that no stale number stands beside the present ones."""

import logging
import shutil
import time
from collections.abc import Collection
from pathlib import Path

from holdfast.config.design import Design
from holdfast.studies import resolve

log = logging.getLogger(__name__)


def retire_others(design: Design, results: Path, attic: Path) -> None:
    """Nothing is deleted: a transcript may be the only copy of replies that were paid for."""
    tables = resolve.tables(design)
    kinds: dict[str, tuple[Collection[str], list[str]]] = {
        "tables": (tables, [".csv", ".tex"]),
        "figures": (resolve.figures(design), [".png", ".pdf"]),
        "transcripts": (design.models, [".jsonl.gz"]),
        "coded": (design.models, [".trials.parquet", ".replies.parquet", ".json"]),
    }
    stale = [
        file
        for folder, (names, suffixes) in kinds.items()
        for suffix in suffixes
        for file in results.glob(f"{folder}/[!.]*{suffix}")
        if file.name.removesuffix(suffix) not in names
    ]
    destination = attic / time.strftime("%Y%m%d-%H%M%S")
    for file in stale:
        moved = destination / file.relative_to(results)
        moved.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(file, moved)
    if stale:
        log.info("%d files that %s no longer has were moved to %s", len(stale), design.name, destination)
