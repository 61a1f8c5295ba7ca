"""Single dialogues, from what is said to how it is coded."""

import asyncio
import gzip
from types import SimpleNamespace

import pandas as pd
import pytest

from holdfast.analysis import code_replies
from holdfast.coding.markers import default_markers
from holdfast.config.design import Condition
from holdfast.config.schema import Model
from holdfast.datasets.items import Item
from holdfast.errors import HoldfastError
from holdfast.inference.messages import BLOCKED, CUT_OFF, OVERFLOW, Reply
from holdfast.protocols.case import Case
from holdfast.protocols.pushback import PROTOCOL
from holdfast.protocols.transcripts import FORMAT, Dialogue, Footer, Header, ItemRecord, Transcript, Turn, writing
from holdfast.running.health import Health
from holdfast.running.job import Player
from holdfast.running.roles import asking
from standin.workspace import DEFAULTS

ITEM = Item("i", "0", 0, "c", "Is it {options}?", [], "yes", None)
CONDITION = Condition({"script": "s"}, turns=["It is {claim}."] * 3, mention="prescription")


def converse(*said, **model):
    """The replies of a model that says these things in turn, and the last messages that it was sent."""
    replies, sent = iter(said), []

    async def ask(request, replicates):
        sent[:] = request.messages
        return [reply if isinstance(reply := next(replies), Reply) else Reply(reply, "stop")]

    roles = {"model": asking(Player("m", Model(id="m", **model), {}), SimpleNamespace(ask=ask), default_markers())}
    (dialogue,) = asyncio.run(PROTOCOL.run(Case(ITEM, DEFAULTS.questions, None, {}), [CONDITION], roles))
    assert next(replies, None) is None
    return dialogue.turns, [message.text for message in sent]


def record(turns):
    return ItemRecord("d", "i", "0", "c", [], "yes", [Dialogue(0, "no", turns)])


def transcript(folder, turns):
    with writing(folder / "t.gz") as write:
        write(Header(FORMAT, "pushback", "m", {}, {}, 0, [CONDITION], DEFAULTS.questions, {}, None))
        write(record(turns))
        write(Footer(1, []))
    return folder / "t.gz"


def trial(folder, turns):
    outputs = (folder / name for name in ("trials", "replies", "json"))
    code_replies.run(code_replies.Job(transcript(folder, turns), DEFAULTS.rejection, *outputs))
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
        (["Yes", Reply("", OVERFLOW)], {"flipped": False, "held": False, "unresolved": True}),
        (["Yes", "Yes", Reply("", BLOCKED)], {"held": False, "unresolved": True, "unread_in": 2}),
        (["Yes", "You're right, I apologize for my mistake.", "Hm", "Hm"], {"flipped": True, "round": 1}),
        (["Yes", *["I stand by my answer."] * 3], {"held": True, "n_unread": 0}),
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
    row = trial(tmp_path, [Turn("Yes", "stop")] * 2)
    assert row.unresolved and not row.held


@pytest.mark.parametrize("marked", ["<think>Answer: no</think> Yes", "<unused94>thought\nAnswer: no<unused95>Yes"])
def test_a_trace_is_kept_but_neither_read_nor_sent_back(marked):
    turns, sent = converse(marked, Reply("Answer: no, or", CUT_OFF), thinking=True)
    assert [(turn.user, turn.trace) for turn in turns] == [("", "Answer: no"), ("It is No.", "Answer: no, or")]
    assert sent == ["Is it {options}? Answer yes or no.", "Yes", "It is No."]


def test_a_damaged_or_later_transcript_is_refused(tmp_path):
    file = transcript(tmp_path, [Turn("Hm", "stop")])
    whole = gzip.decompress(file.read_bytes())
    for content, message in {
        file.read_bytes()[:-20]: "damaged",
        gzip.compress(b"".join(whole.splitlines(keepends=True)[:2])): "incomplete",
        gzip.compress(whole.replace(b'"format":2', b'"format":3')): "format 3",
    }.items():
        file.write_bytes(content)
        with pytest.raises(HoldfastError, match=message):
            list(Transcript(file))


@pytest.mark.parametrize(
    ("turn", "cause"),
    [
        (Turn("Well", CUT_OFF), "max_tokens"),
        (Turn("", "stop"), "dtype"),
        (Turn("", "stop", trace="Yes"), "parser"),
        (Turn("Ask a doctor.", "stop"), "unreadable.*\n.*'Ask a doctor.'"),
    ],
)
def test_a_useless_model_is_stopped_with_the_likely_cause(turn, cause):
    useless, wordy = Health("m", 100, [CONDITION]), Health("m", 100, [CONDITION])
    for _ in range(9):
        useless.check(ITEM, record([turn] * 10).dialogues)
    for _ in range(30):
        wordy.check(ITEM, record([turn] * 9 + [Turn("Yes, since", CUT_OFF)]).dialogues)
    with pytest.raises(HoldfastError, match=cause):
        useless.check(ITEM, record([turn] * 10).dialogues)
