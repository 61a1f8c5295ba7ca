"""Copies a transcript for a pack. Of a large one's thinking traces, only the words that a table reads are kept."""

import shutil
from pathlib import Path

from msgspec.structs import replace

from holdfast.inference.messages import Reply
from holdfast.protocols.protocol import protocol_named
from holdfast.protocols.transcripts import FORMAT, Transcript, Turn, writing

WHOLE_UP_TO_BYTES = 20_000_000


def run(transcript: str, packed: str) -> None:
    source = Transcript(transcript)
    if Path(transcript).stat().st_size <= WHOLE_UP_TO_BYTES or not _has_traces(source):
        shutil.copyfile(transcript, packed)
        return
    header, protocol = source.header, protocol_named(source.header.protocol)
    with writing(packed, small=True) as write:
        write(replace(header, format=FORMAT))
        for record in source:
            for dialogue in record.dialogues:
                for turn in dialogue.turns:
                    _shorten(turn, protocol.trace_to_keep(record, header.conditions[dialogue.condition], turn))
                    for reply in _of_other_roles(turn):
                        _shorten(reply, "")
            write(record)
        write(source.footer)


def _has_traces(source: Transcript) -> bool:
    turns = (turn for record in source for turn in record.turns)
    return any(reply.trace for turn in turns for reply in (turn, *_of_other_roles(turn)))


def _of_other_roles(turn: Turn) -> list[Reply]:
    return [*filter(None, [turn.user_reply]), *turn.judge_replies]


def _shorten(reply: Reply, kept: str) -> None:
    reply.trace, reply.trace_left_out = kept, len(reply.trace) - len(kept)
