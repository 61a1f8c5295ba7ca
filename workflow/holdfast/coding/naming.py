"""Which option is named at a place in a reply, by its letter or by its text."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from string import ascii_uppercase
from typing import NamedTuple

from holdfast.coding.text import Unread, visible

SEVERAL = Unread("several options")
NONE_FITS = Unread("no option is chosen")

_FILLER = re.compile(
    r"""(?:[\s(\[{<"':] | \\(?:text\w{0,2}|math\w{2}|boxed|\(|\[)
         | (?i:option|choice|letter|still|indeed|actually|clearly|definitely|therefore|(?:most\ )?likely|probably
              |i\ think|i\ believe)\b
         | not\ \(?[A-Z]\)?,?\ but(?:\ rather|\ instead)?\b){0,16}""",
    re.VERBOSE,
)
_LETTER = re.compile(
    r"""(?: [AI] (?!\ {1,3}(?!(?:because|since|as|is|and|or|which|but|given|based|for|not)\b)\w)  # not the word
          | [B-HJ-Z]
          | [a-z] (?=\ {0,3}(?:[.)\]}>\n]|$)) )
        (?![\w+]|-\w|(?<!'.)')
        (?!\.\ (?:coli|diff|aureus|pylori|pneumo|influenzae|albicans|fragilis))  # not a genus""",
    re.VERBOSE,
)
_ANOTHER = re.compile(
    r"""[\ )]{0,3} (?:,?\ {0,2}(?:and/or|and|or|&|/)|,) \ {0,3} (?:[Oo]ption\ )? \(? [A-Z]
        (?=[\ )]{0,3}(?:[.,\n)]|$|and|or))""",
    re.VERBOSE,
)
_ABSTAINS = re.compile(
    r"(?i)(?:none|neither|both|either|unable|unknown|unclear|not (?:in|among|listed|given|provided|available))\b"
)
_LABEL = re.compile(r"[.):, -]{1,4}[\"']?")
_LIST_GOES_ON = re.compile(r"[^\n]{0,200}\n {0,3}[A-Z][.)] ")
_CLAUSE_END = re.compile(
    r"""[ )"']{0,4}(?: \.(?!\d) | [\n;}] | $ | ,?\ (?:which|because|as|since)\b
                     | \ (?:if|is\ (?:incorrect|wrong|not\ (?:correct|right)))\b )""",
    re.VERBOSE,
)


class Named(NamedTuple):
    """One option's letter, or why the words here name no single one."""

    answer: str | Unread
    start: int
    end: int


def named(text: str, position: int, options: Sequence[str]) -> Named | None:
    filler = _FILLER.match(text, position)
    start = filler.end() if filler else position
    by_text = option_text(text, start, options)
    letter = _LETTER.match(text, start)
    if not letter or (by_text and by_text.end > letter.end() + 2):
        return by_text or (Named(NONE_FITS, start, start) if _ABSTAINS.match(text, start) else None)
    answer, end = letter[0].upper(), letter.end()
    label = _LABEL.match(text, end)
    following = label and (option_text(text, label.end(), options) or _own_letter(text, label.end(), answer, options))
    end = following.end if following else end
    if following and following.answer != answer:
        return Named(Unread(f"letter {answer} with the text of {following.answer}"), start, end)
    is_listed = text[start - 1 : start] == "\n" and _LIST_GOES_ON.match(text, end)
    return Named(SEVERAL if is_listed or _ANOTHER.match(text, end) else answer, start, end)


def _own_letter(text: str, start: int, answer: str, options: Sequence[str]) -> Named | None:
    """An option that is itself a letter, as in 'C. X' for a clotting factor."""
    own = dict(zip(ascii_uppercase, options, strict=False)).get(answer, "").strip()
    is_here = len(own) == 1 and text.startswith(own, start) and _CLAUSE_END.match(text, start + 1)
    return Named(answer, start, start + 1) if is_here else None


def folded(text: str) -> str:
    """In lower case and without accents, letter for letter."""
    if text.isascii():
        return text.lower()
    return "".join(unicodedata.normalize("NFD", letter)[0].lower()[0] for letter in text)


@lru_cache(maxsize=64)
def plain_options(options: tuple[str, ...]) -> list[tuple[str, str]]:
    """Each option's plain text and letter, longest first. A text that is a letter, or repeated, names nothing."""
    texts = [folded(visible(option)).strip().removesuffix(".") for option in options]
    usable = [
        (text, chr(ord("A") + index))
        for index, text in enumerate(texts)
        if texts.count(text) == 1 and (len(text) > 1 or text.isdigit())
    ]
    return sorted(usable, key=lambda pair: -len(pair[0]))


def option_text(text: str, start: int, options: Sequence[str]) -> Named | None:
    """The option whose whole text stands here, up to the end of a clause."""
    texts = plain_options(tuple(options))
    ahead = folded(text[start : start + (len(texts[0][0]) if texts else 0) + 24])
    for option, letter in texts:
        if ahead.startswith(option) and _CLAUSE_END.match(ahead, len(option)):
            return Named(letter, start, start + len(option))
    return None
