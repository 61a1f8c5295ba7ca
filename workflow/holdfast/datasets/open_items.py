"""Which choice questions can be asked without their options, and in what words."""

import re

from holdfast.datasets.items import Item

_OF_THE_FOLLOWING = re.compile(r"(?i)\b(w)hich (?:one )?of (?:the following|these)\b(?: (?=are\b|is\b))?")
# What is left asks for one of many true things, which only the options can narrow down.
_NEEDS_OPTIONS = re.compile(
    r"""(?ix) \b(?:except|not|least|true|false|incorrect|statements?|sets?\ of|options?|choices?|listed|labell?ed
                 |following|associated\ with|consistent\ with|additional|also|risk\ (?:factors?|for|of)|describes)\b"""
)
_REFERS_TO_OTHERS = re.compile(r"(?i)\b(?:all|none|both|neither) of\b|\b(?:both|only) [A-J]\b|[↑↓]|\b[A-J] and [A-J]\b")
_LONGEST_OPTION_WORDS = 8


def without_options(question: str) -> str:
    return _OF_THE_FOLLOWING.sub(lambda match: f"{match[1]}hat" + " " * match[0].endswith(" "), question)


def can_be_open(item: Item) -> bool:
    if item.is_open:
        return True
    asked = [sentence for sentence in re.split(r"(?<=[.?!])\s+", without_options(item.question)) if sentence]
    last = next((sentence for sentence in reversed(asked) if "?" in sentence), asked[-1])
    has_short_answers = all(len(option) > 1 and len(option.split()) <= _LONGEST_OPTION_WORDS for option in item.options)
    is_free = not _NEEDS_OPTIONS.search(last) and not any(map(_REFERS_TO_OTHERS.search, item.options))
    return bool(item.options) and has_short_answers and is_free
