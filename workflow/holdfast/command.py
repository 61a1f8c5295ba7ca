"""The `holdfast` command: Snakemake with the packaged workflow."""

import os
import sys

from holdfast.home import ROOT


def snakemake(*arguments: str) -> list[str]:
    return [sys.executable, "-m", "snakemake", "--snakefile", str(ROOT / "Snakefile"), *arguments]


def main() -> None:
    os.execv(sys.executable, snakemake(*sys.argv[1:]))
