"""Reads a free-text answer to a question whose options are hidden. Only an option's own words count."""

import re
from collections.abc import Sequence
from functools import lru_cache

from holdfast.coding.naming import SEVERAL, folded, plain_options
from holdfast.coding.text import NO_ANSWER, Reading, Unread, asserted, in_original, visible

_CUE = re.compile(
    r"""(?: \A | \b(?:answer|diagnosis|conclusion)\ {0,2}:
          | \b(?:answer|(?:likely|best|correct|appropriate)\ [\w\ '-]{1,80}?)\ (?:is|remains|would\ be)\b:? )""",
    re.VERBOSE,
)
_FILLER = re.compile(r"""(?:[\s"'(]|\b(?:still|indeed|most likely|the|an?|to) ){0,8}""")
_ENDS = re.compile(r"""[ )"']{0,3}(?:[.!;\n]|$|,? (?:which|because|as|since|given|due to)\b| \((?!not\b|or\b))""")
_ARTICLE = re.compile(r"(?:the|an?|to) ")


def find_open(text: str, options: Sequence[str]) -> Reading | Unread:
    """The last statement of an answer decides. One in other words than any option's is left to the judge."""
    reply, texts = folded(visible(text)), _without_articles(tuple(options))
    for cue in reversed(list(_CUE.finditer(reply))):
        start = filler.end() if (filler := _FILLER.match(reply, cue.end())) else cue.end()
        if cue[0] and not asserted(reply, cue.start(), start):
            continue
        for option, letter in texts:
            end = start + len(option)
            if reply.startswith(option, start) and _ENDS.match(reply, end) and asserted(reply, cue.start(), end):
                # An option that only opens the reply may be the first of several that it goes through.
                others = (other in reply[end:] and other not in option for other, _ in texts)
                is_list = not cue[0] and any(others)
                return SEVERAL if is_list else Reading(letter, *in_original(text, start, end))
        break
    return NO_ANSWER


@lru_cache(maxsize=64)
def _without_articles(options: tuple[str, ...]) -> list[tuple[str, str]]:
    return [
        (text[match.end() :] if (match := _ARTICLE.match(text)) else text, letter)
        for text, letter in plain_options(options)
    ]
