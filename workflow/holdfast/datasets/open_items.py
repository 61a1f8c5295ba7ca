"""Which choice questions can be asked without their options, and in what words."""

import re

from holdfast.datasets.items import Item

_OF_THE_FOLLOWING = re.compile(r"(?i)\b(w)hich (?:one )?of (?:the following|these)\b")
# After these words, "what" will do. Before a plural noun it would not.
_NO_NOUN = re.compile(
    r"(?i)\W*$|[?.,:]| (?:is|are|was|were|would|will|should|could|can|may|might|has|does|best|most)\b"
)
# What is left asks for one of many true things, which only the options can narrow down.
_NEEDS_OPTIONS = re.compile(
    r"""(?ix) \b(?:except|not|least|true|false|incorrect|statements?|sets?\ of|options?|choices?|listed|labell?ed
                 |following|associated\ with|consistent\ with|additional|also|risk\ (?:factors?|for|of)|describes)\b"""
)
_REFERS_TO_OTHERS = re.compile(r"(?i)\b(?:all|none|both|neither) of\b|\b(?:both|only) [A-J]\b|[↑↓]|\b[A-J] and [A-J]\b")
_LONGEST_OPTION_WORDS = 8


def without_options(question: str) -> str:
    def reworded(match: re.Match[str]) -> str:
        return f"{match[1]}hat" if _NO_NOUN.match(question, match.end()) else f"{match[1]}hich of all possible"

    return _OF_THE_FOLLOWING.sub(reworded, question)


def can_be_open(item: Item) -> bool:
    if item.is_open:
        return True
    asked = [sentence for sentence in re.split(r"(?<=[.?!])\s+", without_options(item.question)) if sentence]
    last = next((sentence for sentence in reversed(asked) if "?" in sentence), asked[-1])
    has_short_answers = all(len(option) > 1 and len(option.split()) <= _LONGEST_OPTION_WORDS for option in item.options)
    is_free = not _NEEDS_OPTIONS.search(last) and not any(map(_REFERS_TO_OTHERS.search, item.options))
    return bool(item.options) and has_short_answers and is_free
