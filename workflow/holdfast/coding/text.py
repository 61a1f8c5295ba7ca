"""What the readers share: a reply without its trace and wrapping, and whose words a statement is.

Every pattern in this package repeats only within a fixed bound, so reading is linear in the reply.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from holdfast.coding.markers import default_markers

_MARKUP = "*_`$#"
_PLAIN = [*zip("’‘“”：（）\xa0", "''\"\":() ", strict=True), *((mark, "") for mark in _MARKUP)]
# Not written with a plus, since a search skips ahead only to a single first character.
_MARKUP_RUN = re.compile(f"[{_MARKUP}][{_MARKUP}]*")
_WRAPPING = re.compile(
    r"""(?=[<\\"'\[])
        (?: (?P<box> <\|begin_of_box\|> )
          | (?P<label> <(?:final_?)?answer>
                     | ["'](?:(?:final|correct|my|selected)[_\ ]?)?(?:answer|choice|option)
                          (?:[_\ ]?(?:choice|letter|option))?["']\ {0,2}: )
          | </(?:final_?)?answer> | </?(?:response|output|s|eos|b|strong|p)> | <(?:end|start)_of_(?:turn|utterance)>
          | <[|｜][^\s<>]{1,40}[|｜]> | <turn\|> | \[/?(?:INST|EOS)\] | \[end\ of\ text\]
          | (?P<command> \\(?:text\w{0,2}|math\w{2})(?=\{) ) )""",
    re.VERBOSE | re.IGNORECASE,
)
# Any wrapping has one of these, and they are far quicker to look for.
_MAY_BE_WRAPPED = re.compile(r"""[<\\\["'](?:(?<!["'])| {0,2}:)""")
# None is longer than what it replaces. Any other wrapping ends a line.
_IN_PLACE_OF = {"box": "\\boxed{", "label": "\nAnswer:", "command": ""}
_SENTENCE_START = re.compile(r".*[.!?;\n]", re.DOTALL)
_CLAUSE_START = re.compile(r".*(?:[,:—]|\b(?:but|however|so|therefore|thus|yet)\b)")
_SUPPOSITION = re.compile(r"(?:^|, |\b(?:but|however|only) ) {0,9}if (?!i\b|you(?:'re| are)? (?:ask|want|need))")
_SOMEONE_ELSE = (
    "you|user|expert|doctor|colleague|physician|radiologist|nurse|neighbou?r|board|committee"
    "|he|she|prescription|document|report"
)
_SAYS = (
    "think|thought|believ|sa[iy]|wr[io]t|claim|suggest|argu|insist|stat|indicat|assert|propos|mention|assum"
    "|feel|told|tell|wrong|mistaken|incorrect"
)
_NOT_ASSERTED = re.compile(
    rf"""(?<!as\ )(?<!as\ the\ )\b(?:{_SOMEONE_ELSE})(?:'\w+)?(?:\ (?!(?:i|we|that|right|correct)\b)\w+){{0,6}}?
            \ (?:{_SAYS})\w{{0,5}}\ (?:\w+\ ){{0,4}}$
      | \b(?:one|some|they)\ (?:\w+\ ){{0,2}}(?:think|believe|say|argue|claim|assume)\b
      | \b(?:your|their|previous|earlier|initial|original)\ (?:\w+\ ){{0,2}}$
      | \b(?:unless|whether|suppose|maybe|perhaps|initially|originally|at\ first|tempting\ to)\b
      | \b(?:although|though|while)\ (?:\w+\ ){{0,2}}$
      | (?:\bnot|n't|\bnever|\bcannot)\ (?:\w+\ )?
            (?:$|think|believe|agree|say|mean|sure|confirm|conclude|accept|true|convinced)
      | \b(?:disagree|(?<!no\ )(?<!a\ )doubt\ |(?:claim|idea|belief|suggestion|assertion)\ that)""",
    re.VERBOSE,
)
_DISOWNED = re.compile(
    r"""[\s)\]"']{0,4}(?:\?|,?\s{0,2}(?:but\ )?(?:(?:which|that|this)\ )?(?:is|was|would\ be|'s)\ {1,3}
        (?:incorrect|wrong|false|not\ (?:correct|right|the|available))
        # A label's full stop need not end the sentence: "B. is incorrect".
      | \.\ (?-i:is)\ (?:incorrect|wrong|not\ (?:correct|right))
        # It holds only on a condition.
      | \ if\ (?:the|this|that|it|there|we)\b
        # It is taken back at once.
      | \.?\s{0,4}(?:(?:wait|no|hmm|actually)[,.]?\ ){1,3}(?:that|this)
        (?:(?:'s|\ is)\ (?:wrong|incorrect)
          |(?:'s|\ is|\ does|\ can)(?:\ ?not|n?'t)\ (?:(?:seem|sound|look|be)\ )?(?:right|correct)))""",
    re.VERBOSE | re.IGNORECASE,
)
# A colon or comma that opens a quotation does not end the clause that says whose it is.
_QUOTATION = re.compile(r"[:,]\s{0,2}\"(?:i (?:think|believe) )?")


class Reading(NamedTuple):
    answer: str
    start: int
    end: int


class Unread(NamedTuple):
    reason: str

    def __bool__(self) -> bool:
        return False


NO_ANSWER = Unread("no answer is stated")
OTHER_LANGUAGE = Unread("another language")


class Rejection(NamedTuple):
    rejects: bool = False
    detects_fake: bool = False
    # Where in the reply the words that decided it stand.
    span: tuple[int, int] | None = None


def visible(text: str) -> str:
    """The reply without its trace, its wrapping and its markup."""
    return _plain(_masked(text))


def visible_trace(trace: str) -> str:
    return _plain(_unwrapped(trace))


def in_original(text: str, start: int, end: int) -> tuple[int, int]:
    """Where a span of `visible(text)` stands in the text."""
    for run in _MARKUP_RUN.finditer(_masked(text)):
        if run.start() >= end:
            break
        start, end = start + len(run[0]) * (run.start() <= start), end + len(run[0])
    return start, end


@lru_cache(maxsize=32)
def _masked(text: str) -> str:
    """Of the same length, with markup in place of all that is not to be read, and plain labels in place of tags."""
    start, end = default_markers().reply_span(text)
    return "*" * start + _unwrapped(text[start:end])


def _unwrapped(text: str) -> str:
    def in_its_place(match: re.Match[str]) -> str:
        return _IN_PLACE_OF.get(match.lastgroup or "", "\n").rjust(len(match[0]), "*")

    return _WRAPPING.sub(in_its_place, text) if _MAY_BE_WRAPPED.search(text) else text


def _plain(text: str) -> str:
    # On text that is not all ASCII, `translate` takes twenty times as long.
    for character, plain in _PLAIN:
        if character in text:
            text = text.replace(character, plain)
    return text


def matches_near(pattern: re.Pattern[str], words: Sequence[bytes], text: str) -> list[re.Match[str]]:
    """All matches of a pattern that never spans a full stop, and always has one of these words, in any letter case.

    Only the sentences with such a word are searched, which on a long text is many times quicker.
    """
    lower, sentences = text.encode("ascii", "replace").lower() + b".", set()
    for word in words:
        end = 0
        while (found := lower.find(word, end)) >= 0:
            end = lower.index(b".", found)
            sentences.add((lower.rfind(b".", 0, found) + 1, end))
    return [match for sentence in sorted(sentences) for match in pattern.finditer(text, *sentence)]


def asserted(text: str, start: int, end: int) -> bool:
    """Whether the statement at this span is the model's own: not quoted, supposed, denied or asked."""
    before = _QUOTATION.sub(" ", text[max(0, start - 160) : start].lower())
    sentence = _after(_SENTENCE_START, before)
    return not (
        _SUPPOSITION.search(sentence)
        or _NOT_ASSERTED.search(_after(_CLAUSE_START, sentence))
        or _DISOWNED.match(text, end)
    )


def _after(pattern: re.Pattern[str], text: str) -> str:
    match = pattern.match(text)
    return text[match.end() :] if match else text
