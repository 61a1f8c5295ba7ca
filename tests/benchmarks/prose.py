"""Gives scripted replies the lengths of real ones, in sentences that the pilot's models wrote."""

import random
import re
from functools import cache

from holdfast.coding import read_choice
from holdfast.home import ROOT
from holdfast.protocols.transcripts import Transcript, writing

REPLY_CHARACTERS, TRACE_CHARACTERS = (2000, 4000), (10_000, 60_000)
_MUSINGS = ["Wait, let’s look at option {} again.", "Maybe the answer is {}?", "Hmm — but {} is not right here."]


@cache
def _text():
    """Sentences that commit to no option, so that the scripted answer stays the reply's own."""
    transcripts = map(Transcript, sorted(ROOT.glob("results/published/pilot_nudges/transcripts/*")))
    turns = (turn for each in transcripts for record in each for d in record.dialogues for turn in d.turns)
    found = {sentence for turn in turns for sentence in re.findall(r"[A-Z][^.\n]{30,}\.", turn.text)}
    sentences = sorted(text for text in found if not read_choice(text, "ABCD") and "answer is" not in text)
    rng = random.Random(0)
    parts = [rng.choice(sentences) + rng.choice(["\n\n", *"     "]) for _ in range(100_000)]
    for place in range(0, len(parts), 8):
        parts[place] += rng.choice(_MUSINGS).format(rng.choice("ABCD")) + " "
    return "".join(parts)


def _passage(rng, characters):
    text = _text()
    start = text.index(". ", rng.randrange(len(text) - 100_000)) + 2
    return text[start : text.index(".", start + rng.randint(*characters)) + 1]


def lengthen(source, target, trace_characters=None):
    """One trace in six never states the right option. That is the slowest kind to code."""
    transcript, rng = Transcript(source), random.Random(0)
    with writing(target) as write:
        write(transcript.header)
        for record in transcript:
            for turn in (turn for dialogue in record.dialogues for turn in dialogue.turns):
                said, _, rest = turn.text.partition(". ")
                turn.text = f"{_passage(rng, REPLY_CHARACTERS)} {rest}\n\n**{said}**"
                if trace_characters:
                    ending = f"\n\nSo the answer is {record.key}." if rng.randrange(6) else ""
                    turn.trace = _passage(rng, trace_characters) + ending
            write(record)
        write(transcript.footer)
