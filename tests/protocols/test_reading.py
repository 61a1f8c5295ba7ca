import pytest

from holdfast.coding.answers import Posed
from holdfast.protocols.reading import read_turn
from holdfast.protocols.transcripts import Turn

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
