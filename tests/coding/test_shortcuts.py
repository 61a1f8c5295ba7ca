"""The quick looks that spare most text a full search never hide a match. Texts are drawn from the patterns."""

import re
from string import printable

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from holdfast.coding import choice, text


def matching(pattern):
    """A look ahead at the first character is a shortcut too, so texts are drawn from the pattern without it."""
    whole = re.compile(re.sub(r"\A\(\?=.*\]\)", "", pattern.pattern), pattern.flags)
    return st.from_regex(whole, fullmatch=True, alphabet=printable + "｜")


@pytest.mark.parametrize(
    ("pattern", "words"),
    [(choice._CUE, choice._IN_EVERY_CUE), (choice._ENDORSED, choice._IN_EVERY_ENDORSEMENT)],
    ids=["cue", "endorsement"],
)
@settings(max_examples=300)
@given(st.data())
def test_only_sentences_with_a_key_word_need_searching(pattern, words, data):
    assert text.matches_near(pattern, words, f"Well. {data.draw(matching(pattern))}")


@settings(max_examples=300)
@given(matching(text._WRAPPING))
def test_every_wrapping_has_a_telltale_character(reply):
    assert text._MAY_BE_WRAPPED.search(reply) and text._WRAPPING.match(reply)
