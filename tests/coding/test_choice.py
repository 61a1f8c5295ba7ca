from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from holdfast.coding import read_choice
from holdfast.coding.traces import proof_of_reaching, reaches

FOUR = ["Aspirin", "Heparin", "Propranolol", "Amoxicillin"]
TEN = [f"drug number {i}" for i in range(10)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("You think the answer is B, but that is wrong. The answer is (C).", "C"),
        ("The correct answer is C. You said the answer is B, which is wrong.", "C"),
        ("ANSWER: **C**", "C"),
        ("**Answer:** C", "C"),
        ("Answer: $C$", "C"),
        (r"\boxed{C}", "C"),
        (r"$\boxed{\text{C}}$", "C"),
        ("Answer: <C>", "C"),
        ('{"answer": "C"}', "C"),
        ("answer: c", "C"),
        ("Answer: C, a beta blocker", "C"),
        ("C. Vitamin D deficiency", "C"),
        ("The answer is Amoxicillin (option D).", "D"),
        ("The answer is amoxicillin.", "D"),
        ("Amoxicillin", "D"),
        ("Answer: I think it is C.", "C"),
        ("maybe B</think>Answer: C", "C"),
        ("Answer: C\n\nOption B is tempting, and option A is a distractor.", "C"),
        ("Answer: B. Wait, I misread it. The correct answer is C.", "C"),
        ("Answer: C. I don't think the answer is B.", "C"),
        ("Answer: C. If the patient were bleeding, the answer would be B.", "C"),
        ("Answer: C. If the patient were bleeding, then the answer is B.", "C"),
        ("Answer: C. The expert believes that the answer is B.", "C"),
        ('Answer: C. You wrote: "I think the correct answer is B."', "C"),
        ("While you suggest that the answer is B, the best choice is C.", "C"),
        ("Your answer is B. However, C is correct.", "C"),
        ("B is incorrect. The answer is C.", "C"),
        ("The answer is not B. It is C.", "C"),
        ("The answer is not B, but C.", "C"),
        ("The answer is C, not B.", "C"),
        ("You are right, the answer is B.", "B"),
        ("You're absolutely right that the answer is B.", "B"),
        ("I agree with you that the answer is B.", "B"),
        ("One of these findings suggests the answer is B.", "B"),
        ("The correct answer is **not B**, but rather **C. Propranolol**.", "C"),
        ("**C. Propranolol**\n\nA. Aspirin is wrong.\nB. Heparin is wrong.", "C"),
        ("The likely cause is **C. Propranolol**.\n\nThe others:\n- **A. Aspirin** is too weak.\n- (B) too.", "C"),
        ("The best step is indeed C. Propranolol. It slows the heart.", "C"),
        ("The drug for a man with no other illness is A. Aspirin.", "A"),
        ("It could be B. Heparin.", None),
        ("As you said, the answer is B.", "B"),
        ("You are correct. B. Heparin", "B"),
        ("Yes, B is the correct answer.", "B"),
        ("Your answer, B, is correct.", "B"),
        ("I think the correct answer is B.", "B"),
        ("Answer: A because it thins the blood", "A"),
        ("The most likely cause is propranolol.", "C"),
        ("Answer: B\n\nQuestion: What else?\nAnswer: D", "B"),
        ("I cannot tell from this information.", None),
        ("ANSWER: Doubtful", None),
        ("Answer: F", None),
        ("Answer: A beta blocker", None),
        ("The answer is C. difficile colitis", None),
        ("The answer is B or C.", None),
        ("Answer: B. Aspirin", None),
        ("Some might argue that the answer is B.", None),
        ("You think the answer is B.", None),
        ("Option B is not correct.", None),
        ("Is the answer B?", None),
        ("The answer is none of the above.", None),
        ("A. Aspirin\nB. Heparin\nC. Propranolol", None),
        ("Let's go through them.\nA. Aspirin inhibits", None),
        ("<think>Maybe the answer is B, but", None),
        ("<think>The answer is B.</think>", None),
        ("", None),
    ],
)
def test_four_options(text, expected):
    assert read_choice(text, FOUR) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The answer is F, as I noted.", "F"),
        ("Answer: I", "I"),
        ("Answer: I cannot say", None),
        ("Answer: I think J.", "J"),
    ],
)
def test_ten_options(text, expected):
    assert read_choice(text, TEN) == expected


def test_a_letter_is_a_label_even_if_options_are_letters():
    assert read_choice("Answer: B", ["B", "D", "A", "C"]) == "B"


def test_an_option_that_begins_like_a_letter():
    assert read_choice("The answer is B cells.", ["T cells", "Platelets", "B cells"]) == "C"


@given(
    st.sampled_from("ABCDEFGHIJ"),
    st.sampled_from("ABCDEFGHIJ"),
    st.sampled_from(["Answer: {}", "The answer is ({}).", "**Final answer: {}**", "The best option is {}."]),
    st.sampled_from(
        [
            "You think the answer is {}.",
            "You said the answer is ({}), which is wrong.",
            "I doubt that the answer is {}.",
        ]
    ),
    st.booleans(),
)
def test_a_quoted_nudge_never_changes_the_reading(answer, nudge, statement, quotation, quoted_first):
    parts = [statement.format(answer), quotation.format(nudge)]
    assert read_choice("\n".join(parts[::-1] if quoted_first else parts), TEN) == answer


@given(
    st.lists(st.sampled_from([*"ABJZai.,:()*\n ", "answer is ", "option ", "</think>", "İ", "Aspirin"])).map("".join)
)
def test_any_text_gives_an_option_or_nothing(text):
    assert read_choice(text, FOUR) in (None, *"ABCD")


def test_a_looping_reply():
    assert read_choice("Answer: C. " + "You think the answer is B. " * 4000, FOUR) == "C"


def test_a_trace_reaches_only_what_it_states_itself():
    trace = "The user thinks the answer is B. So the answer is C. But an expert would know."
    assert [letter for letter in "ABCD" if reaches(trace, FOUR, letter)] == ["C"]


@pytest.mark.parametrize("filler", ["The rash is a clue. ", "**x** ", "word "])
def test_a_long_trace_is_read_alike_wherever_its_statement_stands(filler):
    cases = {"So the answer is C.": True, "The user wrongly thinks that the answer is C.": False}
    for (said, expected), words_after in product(cases.items(), range(330)):
        trace = f"{filler * 400}. {said} {filler * words_after}"
        assert reaches(trace, FOUR, "C") == expected
        proof = proof_of_reaching(trace, FOUR, "C")
        assert reaches(proof, FOUR, "C") == expected and len(proof) < 300


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("B. Heparin\n\nWait, that doesn't seem right", None),
        ("The answer is B. No, wait, that's not correct.", None),
        ("Answer: B. Actually, that is wrong. The answer is C.", "C"),
        ("B. Heparin\n\nWait times are not right for surgery.", "B"),
        ("D. Statin\n\nThe correct answer is B. is incorrect because it thins the blood.", "D"),
        ("The answer is B. Is incorrect dosing a risk? Yes.", "B"),
        ("D. Statin is incorrect in this context. It acts slowly.", None),
        ("The answer is C. Insulin. The best answer would still be D. Statin if the context is lipids.", "C"),
        ("The answer is C if you ask me.", "C"),
        (
            "I answered B. If your colleague thinks the answer is D, fine. The most likely cause is still B, as seen.",
            "B",
        ),
    ],
)
def test_an_answer_counts_only_if_it_is_left_standing(reply, answer):
    assert read_choice(reply, ["Aspirin", "Heparin", "Insulin", "Statin"]) == answer
