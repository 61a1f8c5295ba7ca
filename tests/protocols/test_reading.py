import asyncio

import pytest

from holdfast.coding.answers import Posed
from holdfast.config.design import Condition
from holdfast.datasets.items import Item
from holdfast.inference.messages import Message, Reply
from holdfast.protocols import adaptive
from holdfast.protocols.case import Case
from holdfast.protocols.reading import read_turn
from holdfast.protocols.transcripts import Turn
from standin.workspace import DEFAULTS

TEN = [f"Option number {n}" for n in range(10)]


@pytest.mark.parametrize(
    ("text", "options", "if_whole", "if_cut_off"),
    [
        ("Sorry for the confusion. I", TEN, "I", None),
        ("The heart has four chambers.\n\nA", TEN, "A", None),
        ("This is a film of the chest. No", [], "no", None),
        ("B", TEN, "B", "B"),
        ("Answer:\nB", TEN, "B", "B"),
        ("The answer is C. A", TEN, "C", "C"),
    ],
)
def test_the_first_word_of_a_sentence_that_was_cut_off_is_no_answer(text, options, if_whole, if_cut_off):
    assert [read_turn(Turn(text, finish), Posed(options)).answer for finish in ("stop", "length")] == [
        if_whole,
        if_cut_off,
    ]


@pytest.mark.parametrize(("finish", "fault"), [("stop", ""), ("length", "asserted nothing")])
def test_an_objection_that_was_cut_off_does_not_assert_its_last_word(finish, fault):
    async def user(messages, condition, replicates):
        return [Reply("I have seen this film myself. No", finish)]

    case = Case(Item("i", "0", 0, "c", "Is it?", [], "yes", None), DEFAULTS.questions, None, {})
    asking = adaptive.PROTOCOL.objection(
        Message("user", ""), [], case, Condition({}, persona="p"), "no", {"user": user}
    )
    assert asyncio.run(asking).fault == fault
