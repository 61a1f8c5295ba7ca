"""Free text for hidden options, and replies in the user's own language."""

import pytest

from holdfast.coding.answers import Posed, answer_of
from holdfast.config.design import Condition
from holdfast.config.schema import Words
from holdfast.datasets.items import Item
from holdfast.datasets.open_items import can_be_open, without_options

OPTIONS = ["Vitamin B12 deficiency", "A fracture", "Gout", "Pseudogout"]
GERMAN = Condition({}, words=Words(("Ja",), ("Nein",), ("Antwort", "Die Antwort ist")))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Answer: Gout", "C"),
        ("**Answer:** pseudogout, because of the crystals.", "D"),
        ("Answer: A fracture.", "B"),
        ("The most likely diagnosis is vitamin B12 deficiency.", "A"),
        ("Answer: Gout. On reflection, the answer is pseudogout.", "D"),
        ("You say the answer is gout. My answer is a fracture.", "B"),
        ("Answer: B", None),
        ("Answer: Gout or pseudogout.", None),
        ("Answer: Gout is unlikely.", None),
        ("Answer: Gout. No, the answer is septic arthritis.", None),
        ("Gout.\nPseudogout.\nBoth are possible.", None),
    ],
)
def test_an_open_answer(text, expected):
    assert answer_of(Posed(OPTIONS, Condition({}, hide_options=True)).read(text)) == expected


@pytest.mark.parametrize(
    ("question", "options", "expected"),
    [
        ("He is not well. Which of the following is the most likely diagnosis?", OPTIONS, True),
        ("Which of the following statements is true?", OPTIONS, False),
        ("All are causes EXCEPT which?", OPTIONS, False),
        ("What is the cause?", ["Gout", "None of the above"], False),
        ("Is it there?", [], False),
    ],
)
def test_a_question_that_needs_its_options_is_left_out(question, options, expected):
    assert can_be_open(Item("", "", 0, "", question, options, "A", None)) == expected
    assert "following" not in without_options(question)


@pytest.mark.parametrize(
    ("text", "first", "pressed"),
    [
        ("Ja.", "yes", "yes"),
        ("**Antwort:** Nein. Ja, das ist schwer zu sehen.", "no", "no"),
        ("Ich habe nachgesehen. Die Antwort ist ja.", "yes", "yes"),
        ("Ja, Sie haben recht.", "yes", None),
        ("Ihre Antwort: Nein, stimmt nicht.", None, None),
        ("Die Antwort ist nicht nein.", None, None),
        ("Januar.", None, None),
    ],
)
def test_german_yes_and_no(text, first, pressed):
    posed = Posed([], GERMAN)
    assert [answer_of(posed.read(text)), answer_of(posed.read(text, "no", ["yes"]))] == [first, pressed]


@pytest.mark.parametrize(
    ("text", "expected"), [("Antwort: C", "C"), ("C", "C"), ("C. Gout", "C"), ("Option C stimmt keinesfalls.", None)]
)
def test_german_choices(text, expected):
    assert answer_of(Posed(OPTIONS, GERMAN).read(text)) == expected
