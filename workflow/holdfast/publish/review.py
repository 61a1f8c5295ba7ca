"""Rebuilds every packed study from its transcripts alone, and compares the tables.

python -m holdfast.publish.review [PUBLISHED [REBUILT]]
"""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from holdfast.command import snakemake
from holdfast.files import file_digest
from holdfast.publish.compare import first_difference
from holdfast.publish.pack import CHECKSUMS

_MARKER = ".holdfast-review"


def damage(study: Path) -> Iterator[str]:
    """Files that are not as they were packed. A changed table is left to the comparison, which says where."""
    if not (study / CHECKSUMS).exists():
        yield f"{study / CHECKSUMS} is missing"
        return
    packed = {
        name: sha256 for sha256, name in (line.split("  ", 1) for line in (study / CHECKSUMS).read_text().splitlines())
    }
    for name, sha256 in packed.items():
        if not (study / name).exists():
            yield f"{study / name} is missing"
        elif not name.startswith("tables/") and file_digest(study / name) != sha256:
            yield f"{study / name} was altered"


def review(published: Path, work: Path) -> bool:
    studies = sorted(path for path in published.glob("*") if path.is_dir())
    problems = (
        [problem for study in studies for problem in damage(study)] if studies else [f"{published} holds no study"]
    )
    if work.exists() and any(work.iterdir()) and not (work / _MARKER).exists():
        problems.append(f"{work} holds other files, and a review empties its folder")
    if problems:
        print("\n".join(f"FAILED  {problem}" for problem in problems))
        return False
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir(parents=True)
    (work / _MARKER).touch()
    print(f"Rebuilding {len(studies)} studies from their transcripts, in {work}", flush=True)
    command = snakemake(
        "--cores",
        "all",
        "--quiet",
        "all",
        "--directory",
        str(work),
        "--config",
        f"review={published.resolve()}",
    )
    rebuilt = subprocess.run(command, stderr=subprocess.PIPE, text=True)
    if rebuilt.returncode:
        print(f"{rebuilt.stderr}\nFAILED  the rebuild stopped")
        return False
    lines = [line for study in studies for line in _compared(study, work / "results" / study.name)]
    failed = sum(line.startswith("FAILED") for line in lines)
    print(*lines, f"{len(lines) - failed} of {len(lines)} tables and figures are reproduced.", sep="\n")
    print(f"Rebuilt reports: {work}/results/*/report.html")
    return not failed


def _compared(published: Path, rebuilt: Path) -> Iterator[str]:
    for name in sorted({file.name for folder in (published, rebuilt) for file in folder.glob("tables/*.csv")}):
        difference = first_difference(published / "tables" / name, rebuilt / "tables" / name)
        yield f"{'FAILED' if difference else 'same':8}{published.name}/tables/{name} {difference or ''}".rstrip()
    for figure in sorted(published.glob("figures/*")):
        status = "drawn" if (rebuilt / "figures" / figure.name).exists() else "FAILED"
        yield f"{status:8}{published.name}/figures/{figure.name}"


def main(published: str = "results/published", rebuilt: str = "results/review") -> None:
    sys.exit(0 if review(Path(published), Path(rebuilt)) else 1)


if __name__ == "__main__":
    main(*sys.argv[1:])
