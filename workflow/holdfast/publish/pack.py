"""Packs a finished study for review: transcripts, resolved config, manifest, tables and figures."""

import logging
import shutil
from pathlib import Path

from holdfast import catalog
from holdfast.catalog import PROTOCOLS, STATISTICS
from holdfast.config.design import Design
from holdfast.config.privacy import packed_name
from holdfast.files import digest, file_digest, read_json, write, write_json
from holdfast.studies import resolve

log = logging.getLogger(__name__)

CHECKSUMS = "SHA256SUMS"
# For each table, the hash of the code that made it. Format 1 of a pack has no such file.
CODE = "code.json"


def run(
    design: Design,
    side_files: list[str],
    transcripts: list[str],
    tables: list[str],
    figures: list[str],
    manifest: str,
    folder: str,
) -> None:
    originals = [*transcripts, *tables, *figures, manifest, *side_files]
    target = Path(folder)
    for name, original in zip(copied_names(design), originals, strict=True):
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(original, target / name)
    checksums = {name: file_digest(target / name) for name in copied_names(design)}
    _note_shortened_traces(target, checksums)
    write_json(target / "config.json", design)
    write_json(target / CODE, code_of_tables(design))
    checksums |= {name: file_digest(target / name) for name in ("manifest.json", "config.json", CODE)}
    write(target / CHECKSUMS, "".join(f"{checksums[name]}  {name}\n" for name in sorted(checksums)))
    if own := [name for name, dataset in design.datasets.items() if not dataset.builtin]:
        log.warning(
            f"{folder} holds every reply and the options of {', '.join(own)}, since a review needs them. "
            "Replies may quote your questions, and any patient data in them. Read them before you share it."
        )


def _note_shortened_traces(pack: Path, checksums: dict[str, str]) -> None:
    """The manifest must name the transcripts as they are packed, and still lead to the whole ones."""
    manifest, shortened = read_json(pack / "manifest.json"), []
    for name, entry in manifest["models"].items():
        packed = checksums[f"transcripts/{name}.jsonl.gz"]
        if packed != entry["transcript_sha256"]:
            entry |= {"transcript_sha256": packed, "with_traces_sha256": entry["transcript_sha256"]}
            shortened.append(name)
    if shortened:
        write_json(pack / "manifest.json", manifest)
        log.info(
            f"{pack} keeps only those words of the thinking traces that a table reads, for {', '.join(shortened)}."
        )


def copied_names(design: Design) -> list[str]:
    return [
        *(f"transcripts/{model}.jsonl.gz" for model in design.models),
        *(f"tables/{table}.csv" for table in resolve.tables(design)),
        *(f"figures/{figure}.png" for figure in resolve.figures(design)),
        "manifest.json",
        *(packed_name(key, path) for key, path in design.study.side_files.items()),
    ]


def code_of_tables(design: Design) -> dict[str, str]:
    tables = resolve.tables(design)
    shared = ["holdfast.analysis.code_replies", "holdfast.analysis.tabulate", PROTOCOLS.module(design.study.protocol)]

    def made_by(name: str) -> list[str]:
        """A table that is made of tables may depend on any of them."""
        reads = catalog.declaration(STATISTICS, tables[name].statistic).reads
        sources = [name] if {"trials", "replies"} & set(reads) else list(tables)
        return [STATISTICS.module(tables[source].statistic) for source in sources]

    return {name: digest(catalog.code_hashes(*shared, *made_by(name))) for name in tables}
