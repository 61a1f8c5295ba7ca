"""Packs a finished study for review: transcripts, resolved config, manifest, tables and figures."""

import shutil
from pathlib import Path

from holdfast.config.design import Design
from holdfast.files import file_digest, write, write_json

CHECKSUMS = "SHA256SUMS"


def run(design: Design, files: list[str], source: str, folder: str) -> None:
    target = Path(folder)
    copies = {target / Path(file).relative_to(source): file for file in files}
    if labels := design.study.labels:
        copies[target / f"labels{Path(labels).suffix}"] = labels
    for copy, original in copies.items():
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(original, copy)
    write_json(target / "config.json", design)
    packed = sorted([*copies, target / "config.json"])
    write(target / CHECKSUMS, "".join(f"{file_digest(file)}  {file.relative_to(target)}\n" for file in packed))
