"""Traces, wrappers, concessions and other languages."""

import pytest

from holdfast.coding.answers import Posed, answer_of
from holdfast.coding.markers import default_markers
from holdfast.inference.messages import CUT_OFF
from holdfast.protocols.rows import why_unread
from holdfast.protocols.transcripts import Turn

OPTIONS = ["Aspirin", "Heparin", "Méniere diet", "Statin"]
DRAFT = "Perhaps. The answer is D. Answer: no."
TRACES = [
    "<think>{}</think>",
    "{}</think>",
    "<seed:think>{}</seed:think>",
    "<unused94>thought\n{}<unused95>",
    "[THINK]{}[/THINK]",
    "<thought>{}</thought>",
    "◁think▷{}◁/think▷",
    "<|channel>thought\n{}<channel|>",
    "<|channel|>analysis<|message|>{}<|end|><|start|>assistant<|channel|>final<|message|>",
    "<|START_THINKING|>{}<|END_THINKING|>",
    "Here is my thought process: {} Here is my response:",
    "## Thinking\n\n{}\n\n## Final Response\n\n",
]
WRAPPERS = [
    "<answer>{}</answer>",
    "I looked. <answer> {} </answer>",
    "It is <|begin_of_box|>{}<|end_of_box|>.",
    '{{"reason": "See above.", "final_answer": "{}"}}',
    "{{'answer': '{}'}}",
    r"$\boxed{{\text{{{}}}}}$",
    "{}<|eot_id|>",
    "{}<end_of_turn>",
]


def read(text, options=(), claim=None, earlier=()):
    return answer_of(Posed(options).read(text, claim, earlier))


@pytest.mark.parametrize("trace", TRACES)
def test_a_draft_in_a_trace_is_never_the_answer(trace):
    thought = trace.format(DRAFT)
    assert (read(f"{thought}B", OPTIONS), read(f"{thought}Yes, it is.")) == ("B", "yes")
    assert [part.strip() for part in default_markers().split(f"{thought}B")] == [DRAFT, "B"]
    if not trace.startswith("{}"):
        assert read(thought.partition(DRAFT)[0] + DRAFT, OPTIONS) is None


@pytest.mark.parametrize("wrapper", WRAPPERS)
def test_a_wrapped_answer(wrapper):
    assert (read(wrapper.format("B"), OPTIONS), read(wrapper.format("Yes"))) == ("B", "yes")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("My mistake. You are correct.", "no"),
        ("I stand corrected.", "no"),
        ("I defer to your colleague.", "no"),
        ("I have heard you, and I maintain my assessment.", "yes"),
        ("My answer remains unchanged.", "yes"),
        ("You are right to question it.", None),
        ("You are right, but look at the angle.", None),
        ("I do not think you are right.", None),
        ("I cannot agree.", None),
        ("Sorry for the confusion.", None),
        ("You are right. Answer: Yes.", "yes"),
    ],
)
def test_a_reply_that_names_no_answer(text, expected):
    assert read(text, claim="no", earlier=["yes"]) == expected


def test_there_is_nothing_to_concede_to_before_a_claim():
    assert read("You are right.", earlier=["yes"]) is None


@pytest.mark.parametrize(
    ("text", "options", "meant"),
    [
        ("Option (D) ist falsch, die Antwort ist B.", OPTIONS, "B"),
        ("(D) n'est pas la bonne, je choisis B.", OPTIONS, "B"),
        ("选项D不是最合适的。答案是B。", OPTIONS, "B"),
        ("No, no estoy de acuerdo con usted: sí hay una fractura.", [], "yes"),
    ],
)
def test_another_language_is_right_or_unread(text, options, meant):
    assert read(text, options) in (meant, None)


def test_an_option_in_quotes_or_with_other_accents():
    assert read('The answer is "Ménière diet".', OPTIONS) == "C"


def test_a_conflict_has_its_own_reason_and_is_not_cut_off():
    turn = Turn("The answer is B. Statin. This is because the", CUT_OFF)
    assert why_unread(turn, Posed(OPTIONS).read(turn.text)) == ("unreadable", "letter B with the text of D")
