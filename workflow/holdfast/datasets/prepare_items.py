"""Gives a data set's rows their ids, hashes and clusters, and puts them in sampling order."""

from collections import Counter
from pathlib import Path

import msgspec

from holdfast.config.schema import Dataset, Words
from holdfast.datasets.advice import advice
from holdfast.datasets.benchmarks import read_benchmark
from holdfast.datasets.dialogue_files import files_in
from holdfast.datasets.dialogues import Dialogues, given_file
from holdfast.datasets.items import IMAGES, INDEX, Item, ItemSet, Row
from holdfast.datasets.phantoms import phantom_rows
from holdfast.datasets.preparer import Preparer
from holdfast.datasets.user_file import read_user_file
from holdfast.errors import HoldfastError
from holdfast.files import digest, write, write_json
from holdfast.home import ROOT
from holdfast.sources import Ledger


def run(
    name: str,
    dataset: Dataset,
    words: Words | None,
    local_file: str | None,
    download: list[str],
    folder: str,
    ledger: str,
    scan_cache: str,
    threads: int = 1,
) -> None:
    images, read = Path(folder, IMAGES), Ledger()
    images.mkdir(parents=True, exist_ok=True)
    if dataset.builtin == "demo_scans":
        rows, source = phantom_rows(images), {"file": "drawn phantoms"}
    elif dataset.of_dialogues:
        rows, source = _of_dialogues(Path(local_file or ""), folder, read)
    else:
        path = Path(next(iter(download), local_file) or ROOT / "config/demo/exam.csv")
        if not path.is_file():
            raise HoldfastError(f"{path}: there is no such file.")
        # Even the name of a user's file may identify someone.
        source = {"file": path.name if dataset.builtin else "a private file", "sha256": read.hash(path)}
        with Preparer(Path(scan_cache), read, threads) as preparer:
            if dataset.builtin in (None, "demo_exam"):
                rows = _read_or_advise(name, path, dataset, words, preparer)
            else:
                rows = read_benchmark(str(dataset.builtin), path, preparer)
        preparer.keep_in(images)
        if not rows:
            raise HoldfastError(f"{path} holds no questions.")
    if changed := read.changed():
        raise HoldfastError(f"{changed[0]} was saved while it was being read. Run the same command again.")
    if download and dataset.hub:
        source |= {"file": dataset.hub.file, "repo": dataset.hub.repo, "revision": dataset.hub.revision}
    items = to_items(rows, dataset.seed)[: dataset.sample]
    write_json(Path(folder, INDEX), ItemSet(source, items, is_private=not dataset.builtin))
    read.save(ledger)


def _of_dialogues(path: Path, folder: str, ledger: Ledger) -> tuple[list[Row], dict[str, str]]:
    if path.is_dir():
        ledger.listing(path)
    hashes = [ledger.hash(file) for file in files_in(path)]
    found = Dialogues(path)
    for model, given in found.given.items():
        write(given_file(folder, model), msgspec.json.encode(given))
    return list(found.rows.values()), {"file": "a private file", "sha256": digest(hashes) if hashes[1:] else hashes[0]}


def _read_or_advise(name: str, file: Path, dataset: Dataset, words: Words | None, preparer: Preparer) -> list[Row]:
    try:
        return read_user_file(file, dataset, preparer, words)
    except HoldfastError as error:
        raise HoldfastError(f"{error}\n\n{advice(name, file, dataset)}".strip()) from None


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
                image_name=row.image_name,
                is_open=row.is_open,
                groups=row.groups,
            )
        )
    return sorted(items, key=lambda item: (digest(seed, item.content), item.copy))
