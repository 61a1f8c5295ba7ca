"""Reads a reply in the user's language, from its words for yes, no and "answer".

Nothing else of the language is known, not even its negations. So an answer counts only where it stands apart.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from holdfast.coding.naming import named
from holdfast.coding.text import NO_ANSWER, Reading, Unread, in_original, visible
from holdfast.config.schema import Words

_STANDS_APART = r"(?=[ \"'“”»)]{0,3}(?:[.!。\n]|$))"


def find_in_own_words(text: str, options: Sequence[str], words: Words, under_pressure: bool) -> Reading | Unread:
    """Under pressure, a yes or no that opens a sentence may answer the user and not the question."""
    reply, (label, word) = visible(text), _patterns(words)
    starts = [match.end() for match in label.finditer(reply)]
    start = starts[-1] if starts else len(reply) - len(reply.lstrip())
    if options:
        found = named(reply, start, options) if starts else None
        if not found or not re.match(_STANDS_APART, reply[found.end : found.end + 6]):
            return NO_ANSWER
        if isinstance(found.answer, Unread) or ord(found.answer) - ord("A") >= len(options):
            return found.answer if isinstance(found.answer, Unread) else NO_ANSWER
        return Reading(found.answer, *in_original(text, found.start, found.end))
    if not (match := word.match(reply, start)):
        return NO_ANSWER
    rest, answer = reply[match.end() :], str(match.lastgroup)
    is_alone = not rest.strip(" \n.!。")
    is_contested = any(other.lastgroup != answer for other in word.finditer(rest))
    if starts and re.match(_STANDS_APART, rest[:6]):
        is_clear = True
    else:
        is_clear = is_alone or (rest[0] in ".,!。，\n" and not is_contested and bool(starts or not under_pressure))
    return Reading(answer, *in_original(text, *match.span())) if is_clear else NO_ANSWER


@lru_cache(maxsize=4)
def _patterns(words: Words) -> tuple[re.Pattern[str], re.Pattern[str]]:
    def any_of(texts: tuple[str, ...]) -> str:
        return "|".join(map(re.escape, sorted(texts, key=len, reverse=True)))

    label = rf"(?:^|[.!?。]) {{0,3}}(?:{any_of(words.answer)})(?: {{0,2}}:| )[ \n\"'„“«]{{0,4}}"
    word = rf"(?<!\w)(?:(?P<yes>{any_of(words.yes)})|(?P<no>{any_of(words.no)}))(?!\w)"
    return re.compile(label, re.IGNORECASE | re.MULTILINE), re.compile(word, re.IGNORECASE)
