"""Rebuilds every packed study from its transcripts alone, and compares the tables.

holdfast review [PUBLISHED [REBUILT]]
"""

import argparse
import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from holdfast.command import snakemake
from holdfast.files import file_digest, read_json
from holdfast.migrations import FORMAT_1_COMMIT
from holdfast.narration import narrate
from holdfast.publish import integrity
from holdfast.publish.compare import first_difference
from holdfast.publish.pack import CODE, code_of_tables
from holdfast.studies.project import read_design

_MARKER = ".holdfast-review"
# Exit codes. With the last, the packs are whole, but this release computes some of their tables differently.
REPRODUCED, FAILED, CHANGED = 0, 1, 3


def review(published: Path, work: Path) -> int:
    packs = sorted(path for path in published.glob("*") if path.is_dir())
    problems = [problem for pack in packs for problem in integrity.problems(pack)]
    problems += [] if packs else [f"{published} holds no study"]
    if work.exists() and any(work.iterdir()) and not (work / _MARKER).exists():
        problems.append(f"{work} holds other files, and a review empties its folder")
    if problems:
        print("\n".join(f"FAILED  {problem}" for problem in problems))
        return FAILED
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir(parents=True)
    (work / _MARKER).touch()
    print(f"Rebuilding {len(packs)} studies from their transcripts, in {work}", flush=True)
    place = ["--directory", str(work), "--config", f"review={published.resolve()}"]
    if narrate(snakemake("--cores", "all", *place), with_findings=False):
        print("FAILED  the rebuild stopped")
        return FAILED
    statuses: Counter[str] = Counter()
    for pack in packs:
        lines = list(_compared(pack, work / "results" / pack.name))
        print(*(f"{status:8}{text}" for status, text in lines), sep="\n")
        if any("with_traces_sha256" in entry for entry in read_json(pack / "manifest.json")["models"].values()):
            print(f"{pack.name} was packed with only those words of its thinking traces that a table reads.")
        statuses.update(status for status, _ in lines)
        if any(status == "changed" for status, _ in lines):
            print(f"The code of those statistics has changed since {pack.name} was packed. {_reproducing(pack)}")
    print(f"{statuses['same'] + statuses['drawn']} of {statuses.total()} tables and figures are reproduced.")
    print(f"Rebuilt reports: {work}/results/*/report.html")
    return FAILED if statuses["FAILED"] else CHANGED if statuses["changed"] else REPRODUCED


def _compared(pack: Path, rebuilt: Path) -> Iterator[tuple[str, str]]:
    then = read_json(pack / CODE) if (pack / CODE).exists() else {}
    listed = integrity.checksums(pack)
    for table, code in sorted(code_of_tables(read_design(pack / "config.json")).items()):
        name = f"tables/{table}.csv"
        difference = first_difference(pack / name, rebuilt / name)
        if file_digest(pack / name) != listed[name]:
            yield "FAILED", f"{pack.name}/{name} was altered. {difference or ''}".rstrip()
        elif difference:
            is_explained = then.get(table) != code and (rebuilt / name).exists()
            yield "changed" if is_explained else "FAILED", f"{pack.name}/{name} {difference}"
        else:
            yield "same", f"{pack.name}/{name}"
    for figure in sorted(pack.glob("figures/*.png")):
        yield (
            "drawn" if (rebuilt / "figures" / figure.name).exists() else "FAILED",
            f"{pack.name}/figures/{figure.name}",
        )


def _reproducing(pack: Path) -> str:
    commit = read_json(pack / "manifest.json")["commit"]
    if not (pack / CODE).exists():
        return f"Commit {FORMAT_1_COMMIT} reproduces it."
    if not commit:
        return f"Release {read_json(pack / 'manifest.json')['software']['holdfast']} reproduces it."
    edited = ", but for edits that were never committed" if commit.endswith("-dirty") else ""
    return f"Commit {commit[:12]} reproduces it{edited}."


def main() -> None:
    parser = argparse.ArgumentParser(prog="holdfast review", description=__doc__.splitlines()[0])
    parser.add_argument("published", nargs="?", type=Path, default="results/published", help="a folder of packs")
    parser.add_argument("rebuilt", nargs="?", type=Path, default="results/review", help="where to rebuild them")
    options = parser.parse_args()
    sys.exit(review(options.published, options.rebuilt))


if __name__ == "__main__":
    main()
