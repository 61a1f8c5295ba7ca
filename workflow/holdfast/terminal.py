"""Messages for the user. The `holdfast` command has them tagged, to sort them out of Snakemake's log."""

import json
import logging
import os
import sys
from typing import Literal

# `progress` replaces the one before. An `ending` and then an `error` come last. An `aside` is only for those who run
# Snakemake themselves, and a `summary`, the path of one, only for the command.
Kind = Literal["progress", "note", "aside", "summary", "ending", "error"]
VARIABLE, TAG = "HOLDFAST_TAGGED", "\x1e"


def is_tagged() -> bool:
    return bool(os.environ.get(VARIABLE))


def say(kind: Kind, text: str) -> None:
    if is_tagged():
        # In one write, since jobs share the stream.
        os.write(sys.stderr.fileno(), f"{TAG}{json.dumps([kind, text])}\n".encode())
    elif kind != "summary":
        print(text, file=sys.stderr, flush=True)


class Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say("error" if record.levelno >= logging.ERROR else getattr(record, "kind", "note"), self.format(record))
