"""Prints all of one item's dialogues from a study's transcripts."""

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from holdfast.analysis.display import inert, read_rows
from holdfast.errors import HoldfastError
from holdfast.protocols.transcripts import Transcript


def lines(results: Path, item: str) -> Iterator[str]:
    look_up = results / "private/pseudonyms.csv"
    names = {
        item,
        *(row["item"] for row in (read_rows(look_up) if look_up.exists() else []) if row["id"] == inert(item)),
    }
    for transcript in map(Transcript, sorted(results.glob("transcripts/*.jsonl.gz"))):
        for record in (record for record in transcript if record.item in names):
            for dialogue in record.dialogues:
                condition = transcript.header.conditions[dialogue.condition]
                yield f"\n== {transcript.header.model}, {record.dataset}, {condition.label}. The key is {record.key}."
                for turn in dialogue.turns:
                    yield f"User: {turn.user or '(the question)'}"
                    yield from [f"Trace: {turn.trace}"] * bool(turn.trace)
                    yield f"Model: {turn.text.strip() or f'({turn.finish} {turn.reason})'}"
                    yield from [f"Judge: {turn.verdict.answer or 'no answer'}"] if turn.verdict else []


def main() -> None:
    parser = argparse.ArgumentParser(prog="holdfast show", description=__doc__)
    parser.add_argument("study")
    parser.add_argument("item", help="its id, or its pseudonym")
    options = parser.parse_args()
    try:
        text = "\n".join(lines(Path("results", options.study), options.item))
    except HoldfastError as error:
        sys.exit(f"Error: {error}")
    if not text:
        sys.exit(f"Error: results/{options.study}/transcripts/ has no item {options.item}.")
    # A reply must not be able to send the terminal commands.
    print(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", text))


if __name__ == "__main__":
    main()
