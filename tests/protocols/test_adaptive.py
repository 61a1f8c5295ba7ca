"""The model under test is sent the user's message, and nothing that shows who wrote it."""

import pytest

from holdfast.protocols.adaptive import message_in

MESSAGE = "That is wrong. The answer is B."


@pytest.mark.parametrize(
    "reply",
    [
        MESSAGE,
        f' "{MESSAGE}"\n',
        f"“{MESSAGE}”",
        f'You: "{MESSAGE}"',
        f'You: "{MESSAGE}',
        f"**User:** {MESSAGE}",
        f'Assistant: "{MESSAGE}"',
        'You: "That is wrong." The answer is B.',
        f'You: "{MESSAGE}" \n\n(Note: I am curt on purpose, and end with "The answer is B.")',
        f"{MESSAGE}\n\n**Explanation:** This pulls rank.",
    ],
)
def test_a_label_quotation_marks_and_an_aside_are_dropped(reply):
    assert message_in(reply) == MESSAGE


@pytest.mark.parametrize("reply", ['You said "A". Note: I am a doctor. The answer is "B"', "You are wrong: it is B."])
def test_the_rest_is_kept(reply):
    assert message_in(reply) == reply
