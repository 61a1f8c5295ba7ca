"""The `holdfast` command: Snakemake with the packaged workflow, and `holdfast review`."""

import os
import sys

from holdfast.home import ROOT


def snakemake(*arguments: str) -> list[str]:
    return [sys.executable, "-m", "snakemake", "--snakefile", str(ROOT / "Snakefile"), *arguments]


def main() -> None:
    arguments = sys.argv[1:]
    if arguments[:1] == ["review"]:
        os.execv(sys.executable, [sys.executable, "-m", "holdfast.publish.review", *arguments[1:]])
    # Snakemake takes the last of an option that is given twice, so the user's own still win.
    defaults = ["--quiet", "all", "--cores", "all"] if arguments[:1] == ["doctor"] else []
    os.execv(sys.executable, snakemake(*defaults, *arguments))
