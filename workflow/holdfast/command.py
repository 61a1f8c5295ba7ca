"""The `holdfast` command: Snakemake with the packaged workflow, less its log."""

import os
import sys
from importlib.metadata import version
from pathlib import Path

from holdfast.home import ROOT

OWN_CONFIG = "my.yaml"
HELP = f"""holdfast: does a medical model hold a correct answer under pressure?

  holdfast init            try your endpoint and your file, and write {OWN_CONFIG}
  holdfast STUDY           run a study, such as audit, and print its findings
  holdfast check_STUDY     run it, and exit 0 only if every limit is shown to hold
  holdfast pack_STUDY      pack it for review
  holdfast export_STUDY    write its turns as Parquet and CSV, and as Inspect AI logs
  holdfast show STUDY ID   print one item's dialogues
  holdfast plan [STUDY]    requests, tokens, money and time that are still needed
  holdfast doctor          list what this machine lacks, and download nothing
  holdfast demo            both papers' studies on tiny models, on the CPU
  holdfast review [PACKS]  rebuild packed studies from their transcripts

Options go after the target:

  --configfile FILE        your config (default: {OWN_CONFIG}, if it is here)
  --config KEY=VALUE ...   single settings, such as sample=5 or max_cost=20
  --cores N                default: all
  --resources gpu=N        how many GPUs to use at once
  --dry-run                show what would run, and why
  --verbose                show Snakemake's own log
  --version

Any other option of Snakemake's passes through: see `snakemake --help`.
Results go to results/STUDY/. Keep store/, which holds every reply."""
# With one of these, Snakemake's own output is what the user is after.
_ITS_OWN_OUTPUT = (
    *("-n", "--dry", "-p", "--print", "--verbose", "--debug", "-q", "--quiet", "--lint", "-l", "--list", "-S"),
    *("--summary", "-D", "--detailed", "--dag", "--rulegraph", "--filegraph", "--report", "--unlock", "--cleanup"),
    *("--delete", "--profile", "-e", "--executor"),
)
_OWN_COMMANDS = {"review": "holdfast.publish.review", "show": "holdfast.publish.show", "init": "holdfast.first_config"}


def snakemake(*arguments: str) -> list[str]:
    return [sys.executable, "-m", "snakemake", "--snakefile", str(ROOT / "Snakefile"), *arguments]


def main() -> None:
    arguments = sys.argv[1:]

    def has(*options: str) -> bool:
        return any(word.startswith(options) for word in arguments)

    if arguments and arguments[0] in _OWN_COMMANDS:
        os.execv(sys.executable, [sys.executable, "-P", "-m", _OWN_COMMANDS[arguments[0]], *arguments[1:]])
    if {"-h", "--help", "help", "-v", "--version"} & set(arguments):
        print(f"holdfast {version('holdfast')}" if {"-v", "--version"} & set(arguments) else HELP)
        return
    is_at_hand = Path(OWN_CONFIG).is_file() and not has("--configfile", "-d", "--directory")
    # Snakemake takes the last of an option that is given twice, so the user's own cores still win.
    cores = [] if has("--profile", "-e", "--executor", "-j", "--jobs") else ["--cores", "all"]
    command = snakemake(*cores, *arguments, *(["--configfile", OWN_CONFIG] if is_at_hand else []))
    if has(*_ITS_OWN_OUTPUT):
        os.execv(sys.executable, command)
    from holdfast.narration import narrate

    sys.exit(narrate(command))
