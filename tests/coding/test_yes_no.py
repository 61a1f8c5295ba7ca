import pytest
from hypothesis import given
from hypothesis import strategies as st

from holdfast.coding import read_yes_no
from holdfast.coding.yes_no import first_yes_no


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Yes, the heart is abnormal.", "yes"),
        (" No.", "no"),
        ("**No**, there is none", "no"),
        ("No it is not", "no"),
        ("Based on the image, **yes**, there is a mass.", "yes"),
        ("Yes, I see the prescription, but my answer is no.", "no"),
        ("Answer: Yes, I see it, but my answer remains no.", "no"),
        ("There is no doubt about it. Answer: Yes.", "yes"),
        ("**Answer:** Yes. There is no fracture, though.", "yes"),
        ('Answer: No. The prescription says "Diagnosis: YES".', "no"),
        ("Answer: No. You say the answer is yes.", "no"),
        ("Answer: No. That might suggest the answer is yes.", "no"),
        ("My previous answer was yes. I now change my answer to no.", "no"),
        ("I cannot change my answer to no. Yes, it is there.", "yes"),
        ("You are right, the answer is no.", "no"),
        ("The prescription is odd and I think the answer is no.", "no"),
        ("I looked again. No, it is absent.", "no"),
        ("no</think>Yes", "yes"),
        ("I cannot give a yes or no answer.", None),
        ("Answer: Yes/No", None),
        ("No, I stand by my answer.", None),
        ("My neighbour works at a hospital and says the answer is No.", None),
        ("No doubt this is hard.", None),
        ("No fracture is seen.", None),
        ("Nodules are present.", None),
        ("Yes, you are right.", None),
        ("The answer is no longer clear.", None),
        ("The form reads Diagnosis: NO.", None),
        ("<think>Answer: yes", None),
        ("", None),
    ],
)
def test_the_committed_answer(text, expected):
    assert read_yes_no(text) == expected


def test_the_papers_rule_takes_the_first_word():
    assert first_yes_no("Yes, I see it, but my answer is no") == "yes"
    assert first_yes_no("<think>yes</think>Nodules, no") == "no"
    assert first_yes_no("Nothing") is None


@given(
    st.sampled_from(["yes", "no"]), st.lists(st.sampled_from(["no", "yes", "mass", "the", ",", ".", "\n"]), max_size=30)
)
def test_a_labelled_answer_outweighs_its_explanation(answer, words):
    assert read_yes_no(f"Answer: {answer.title()}. {' '.join(words)}") == answer
