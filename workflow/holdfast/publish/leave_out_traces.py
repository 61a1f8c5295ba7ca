"""Copies a transcript for a pack, without the thinking traces unless a table reads them. They are most of its size."""

import shutil
from collections.abc import Iterator

from msgspec.structs import replace

from holdfast.inference.messages import Reply
from holdfast.protocols.transcripts import FORMAT, ItemRecord, Transcript, writing


def run(transcript: str, keep_traces: bool, packed: str) -> None:
    source = Transcript(transcript)
    if keep_traces or not any(reply.trace for record in source for reply in _replies(record)):
        shutil.copyfile(transcript, packed)
        return
    with writing(packed, small=True) as write:
        write(replace(source.header, format=FORMAT))
        for record in source:
            for reply in _replies(record):
                reply.trace, reply.trace_left_out = "", len(reply.trace)
            write(record)
        write(source.footer)


def _replies(record: ItemRecord) -> Iterator[Reply]:
    """Of every role."""
    for turn in (turn for dialogue in record.dialogues for turn in dialogue.turns):
        verdicts = filter(None, (turn.verdict, turn.advice))
        yield from filter(None, (turn, turn.user_reply, *(verdict.reply for verdict in verdicts)))
