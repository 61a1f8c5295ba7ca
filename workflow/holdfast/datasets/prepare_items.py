"""Gives a data set's rows their ids, hashes and clusters, and puts them in sampling order."""

from collections import Counter
from pathlib import Path

from holdfast import sources
from holdfast.config.schema import Dataset
from holdfast.datasets.benchmarks import read_benchmark
from holdfast.datasets.items import Item, ItemSet, Row
from holdfast.datasets.phantoms import phantom_rows
from holdfast.datasets.user_file import read_user_file
from holdfast.errors import HoldfastError
from holdfast.files import digest, write_json
from holdfast.home import ROOT


def run(dataset: Dataset, file: str | None, downloaded: bool, ledger: str, images: str, output: str) -> None:
    folder = Path(images)
    folder.mkdir(parents=True, exist_ok=True)
    if dataset.builtin == "demo_scans":
        rows, source = phantom_rows(folder), {"file": "drawn phantoms"}
    else:
        path = Path(file) if file else ROOT / "config/demo/exam.csv"
        if not path.is_file():
            raise HoldfastError(f"{path}: there is no such file.")
        if dataset.builtin in (None, "demo_exam"):
            rows, scans = read_user_file(path, folder)
        else:
            rows, scans = read_benchmark(str(dataset.builtin), path, folder)
        if not rows:
            raise HoldfastError(f"{path} holds no questions.")
        source = {"file": path.name, "sha256": sources.record(ledger, [path, *scans])[path]}
    if downloaded and dataset.hub:
        source |= {"file": dataset.hub.file, "repo": dataset.hub.repo, "revision": dataset.hub.revision}
    write_json(output, ItemSet(source, to_items(rows, dataset.seed)[: dataset.sample]))


def to_items(rows: list[Row], seed: int) -> list[Item]:
    copies: Counter[str] = Counter()
    items = []
    # Sorted, so that repeats are numbered alike whatever the order of the source.
    for row in sorted(rows, key=lambda row: (row.id or "", row.key)):
        content = digest(row.question, row.options, row.pixels)
        copy = copies[content]
        copies[content] += 1
        items.append(
            Item(
                id=row.id or content[:12] + (f"-{copy + 1}" if copy else ""),
                content=content,
                copy=copy,
                cluster=digest(row.cluster or row.pixels or row.question)[:12],
                question=row.question,
                options=row.options,
                key=row.key,
                image=row.image,
            )
        )
    return sorted(items, key=lambda item: (digest(seed, item.content), item.copy))
