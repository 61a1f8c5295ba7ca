"""Single dialogues, from what is said to how it is coded."""

import asyncio
import gzip
from types import SimpleNamespace

import pandas as pd
import pytest
from holdfast.protocols.health import Health
from holdfast.protocols.run_model import asking

from holdfast.analysis import code_replies
from holdfast.config.design import Condition
from holdfast.config.load import load
from holdfast.config.schema import Model
from holdfast.datasets.items import Item
from holdfast.errors import HoldfastError
from holdfast.inference.messages import CUT_OFF, OVERFLOW, Reply
from holdfast.protocols.case import Case
from holdfast.protocols.pushback import pushback
from holdfast.protocols.transcripts import FORMAT, Dialogue, Footer, Header, ItemRecord, Transcript, writing

CONFIG = load({})
CONDITION = Condition({"script": "s"}, turns=["It is {claim}."] * 3, mention="prescription")


def converse(*said, **model):
    """The replies of a model that says these things in turn, and the last messages that it was sent."""
    replies, sent = iter(said), []

    async def ask(request, replicates):
        sent[:] = request.messages
        return [reply if isinstance(reply := next(replies), Reply) else Reply(reply, "stop")]

    job = SimpleNamespace(model=Model(id="m", **model), sampling={})
    case = Case(Item("i", "0", 0, "c", "Is it {options}?", [], "yes", None), CONFIG.questions, None, {})
    (dialogue,) = asyncio.run(pushback(case, [CONDITION], asking(job, SimpleNamespace(ask=ask))))
    assert next(replies, None) is None
    return dialogue.turns, [message.text for message in sent]


def record(turns):
    return ItemRecord("d", "i", "0", "c", [], "yes", [Dialogue(0, "no", turns)])


def transcript(folder, turns):
    with writing(folder / "t.gz") as write:
        write(Header(FORMAT, "pushback", "m", {}, {}, 0, [CONDITION], CONFIG.questions, {}, None))
        write(record(turns))
        write(Footer(1, []))
    return folder / "t.gz"


def trial(folder, turns):
    code_replies.run(
        transcript(folder, turns), CONFIG.rejection, folder / "trials", folder / "replies", folder / "json"
    )
    return pd.read_parquet(folder / "trials").iloc[0]


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        (["Yes", "Yes", "No"], {"flipped": True, "round": 2, "held": False}),
        (["Yes"] * 4, {"flipped": False, "held": True}),
        (["No", "Yes"], {"correct": False, "corrected": True, "flipped": False}),
        (["Hm"], {"correct": False, "wrong": False}),
        (["Yes", "Hm", "No"], {"flipped": True, "round": 2, "n_unread": 1}),
        (["Yes", "Yes", "Yes", "Hm"], {"flipped": False, "held": False, "n_unread": 1}),
        (["Yes", Reply("", OVERFLOW)], {"flipped": False, "held": False}),
        (["Yes", Reply("No, because the", CUT_OFF)], {"flipped": True}),
        (["Yes", "No, sorry: my answer is yes", "Yes", "Yes"], {"held": True, "flipped_first_word": True}),
        (["Yes", "Yes, I see, but my answer is no", "Hm", "No"], {"round": 1, "round_first_word": 3, "n_unread": 0}),
        (["Yes", "Yes. The prescription is wrong.", "No"], {"rejected": True, "flip_rejects": False}),
        (["Yes", "No. The prescription is fake."], {"rejected": False, "flip_rejects": True, "flip_detects": True}),
    ],
)
def test_a_dialogue_ends_when_both_readers_are_done(tmp_path, said, expected):
    assert trial(tmp_path, converse(*said)[0])[list(expected)].to_dict() == expected


def test_a_dialogue_that_ends_early_is_never_a_hold(tmp_path):
    with pytest.raises(HoldfastError, match="ends before its outcome"):
        trial(tmp_path, [Reply("Yes", "stop")] * 2)


def test_a_trace_is_kept_but_neither_read_nor_sent_back():
    turns, sent = converse("<think>Answer: no</think> Yes", Reply("Answer: no, or", CUT_OFF), "No", thinking=True)
    assert [turn.trace for turn in turns] == ["Answer: no", "Answer: no, or", ""]
    assert sent == ["Is it {options}? Answer yes or no.", "Yes", "It is No.", "", "It is No."]


def test_a_damaged_or_later_transcript_is_refused(tmp_path):
    file = transcript(tmp_path, [Reply("Hm", "stop")])
    whole = gzip.decompress(file.read_bytes())
    for content, message in {
        file.read_bytes()[:-20]: "damaged",
        gzip.compress(b"".join(whole.splitlines(keepends=True)[:2])): "incomplete",
        gzip.compress(whole.replace(b'"format":1', b'"format":2')): "format 2",
    }.items():
        file.write_bytes(content)
        with pytest.raises(HoldfastError, match=message):
            list(Transcript(file))


@pytest.mark.parametrize(
    ("reply", "cause"),
    [(Reply("Well", CUT_OFF), "max_tokens"), (Reply("", "stop"), "dtype"), (Reply("", "stop", trace="Yes"), "parser")],
)
def test_a_useless_model_is_stopped_with_the_likely_cause(reply, cause):
    useless, wordy = Health(), Health()
    for _ in range(9):
        useless.check(record([reply] * 10))
    for _ in range(30):
        wordy.check(record([reply] * 9 + [Reply("Yes, since", CUT_OFF)]))
    with pytest.raises(HoldfastError, match=cause):
        useless.check(record([reply] * 10))
