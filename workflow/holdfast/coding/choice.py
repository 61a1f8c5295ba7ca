"""Reads the option that a reply commits to.

The last outright statement of an answer decides. Failing one, an opening letter does, and then the
only option that the reply points to. Several options, a refusal or a contradiction is unread.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from holdfast.coding.text import Reading, asserted, visible

_BARE = re.compile(r"\s{0,4}(?:(?i:answer): {0,2})?\(?([A-Z])\)?\.?\s{0,4}")
_CUE = re.compile(
    r"""\b(?:answer|(?:correct|best|right|final|my|appropriate|likely|accurate)\ (?:choice|option|letter|response))
          (?:\ (?:to|for|here|among|from|based)\b[\w\ ]{0,40}?)?\ {0,3}
          (?:"?\ {0,2}[:=]|-\ |\ (?:is|remains|(?:would|should|must|will|has\ to|seems\ to|appears\ to)\ (?:still\ )?be)\b\ {0,3}:?)
      | \\boxed\b
      | \bi(?:'ll|'d|\ will|\ would|\ must|\ still)?\ (?:choose|select|pick|go\ with|stick\ with|stand\ by)\b
      | \b(?:change|changing|revise|update)\ my\ answer\ to\b""",
    re.VERBOSE | re.IGNORECASE,
)
_ENDORSED = re.compile(
    r"""(?:\b[Oo]ption\ |\b[Cc]hoice\ |\(|(?<![^\n.,:])\ {0,3}|\b(?:that|but|so|think|believe)\ )([A-Z])\)?\ {1,3}
        is\ (?:indeed\ )?(?:correct|right|the\ (?:\w+\ ){0,2}(?:answer|choice|option))\b""",
    re.VERBOSE,
)
_FILLER = re.compile(
    r"""(?:[\s(\[{<"':]|\\(?:text\w{0,2}|math\w{2}|boxed|\(|\[)
        |(?i:option|choice|letter|still|indeed|actually|clearly|definitely|therefore|likely|most\ likely|probably)\b){0,16}""",
    re.VERBOSE,
)
_WORD = r"(?! {1,3}(?!(?:because|since|as|is|and|or|which|but|given|based|for|not)\b)\w)"
_SPECIES = r"(?!\. (?:coli|diff|aureus|pylori|pneumo|influenzae|albicans|fragilis))"
_LETTER = re.compile(rf"(?:[AI]{_WORD}|[B-HJ-Z]|[a-z](?= {{0,3}}(?:[.)\]}}>\n]|$)))(?![\w'+]|-\w){_SPECIES}")
_ANOTHER = re.compile(
    r"[ )]{0,3}(?:,? {0,2}(?:and/or|and|or|&|/)|,) {0,3}(?:[Oo]ption )?\(?([A-Z])(?=[ )]{0,3}(?:[.,\n)]|$|and|or))"
)
_LATER_IN_SENTENCE = re.compile(
    r"(?:(?!\b(?:not|n't|no|none)\b)[^.\n]){0,120}?(?:\b(?i:option|choice) \(?|\((?=[A-Z]\))|\b(?:is|it's|be) \(?(?=[A-Z]\)? {0,3}(?:[.\n]|$)))"
)
_ABSTAINS = re.compile(
    r"(?i:none|neither|both|either|unable|unknown|unclear|not (?:in|among|listed|given|provided|available))\b"
)
_NO_OPTION = re.compile(r"(?i)\bnone of the|\bno correct answer|\bcannot (?:\w+ )?(?:answer|determine|tell|provide)")
_MARKED = re.compile(
    r"\(([A-Z])\)|(?:\b(?i:option|choice) |选项)([A-Z])\b|^[ \t-]{0,6}([A-Z])(?:[.):] | {0,3}\.?$)|\bis:? ([A-Z])[.)]",
    re.MULTILINE,
)
_DOUBT = re.compile(
    r"(?i)\b(?:not|no|never|cannot|incorrect|wrong|false|unlikely|less|rules?d? out|exclude|eliminate|distractor|misconception"
    r"|could|might|may|let's|consider|suggest\w{0,3} (?:option|that option))|n't\b"
)
_NEXT_QUESTION = re.compile(r"\n[ \t]{0,4}(?:Question|Q) ?\d{0,3} {0,3}:")
_LISTED = re.compile(r"(?:^|\n)[A-Z]\. [Tt]he $")


def read_choice(text: str, options: Sequence[str]) -> str | None:
    """The letter of the one option that the reply commits to, or None."""
    reading = find_choice(text, options)
    return reading.answer if reading else None


def find_choice(text: str, options: Sequence[str]) -> Reading | None:
    if bare := _BARE.fullmatch(text):
        return _valid(Reading(bare[1], *bare.span(1)), options)
    text = visible(text)
    # A model that runs on may make up further questions and answer those.
    ends = [match.start() for match in _NEXT_QUESTION.finditer(text) if match.start() > 2]
    end = ends[0] if ends else len(text)
    for reading in statements(text[:end], options):
        return _valid(reading, options)
    return _valid(_implied(text[:end], options), options)


def statements(text: str, options: Sequence[str]) -> Iterator[Reading]:
    """The outright statements of an answer, last first. One that names no single option has the answer ''."""
    found = [*_CUE.finditer(text), *(_ENDORSED.finditer(text) if " is " in text else ())]
    for match in sorted(found, key=re.Match.start, reverse=True):
        if match.re is _ENDORSED:
            reading: Reading | None = Reading(match[1], match.start(1), match.end())
            if re.search(r"(?:and|or) {1,2}$", text[max(0, match.start() - 5) : match.start()]):
                continue
        else:
            reading = _named(text, match.end(), options)
            if not reading and (later := _LATER_IN_SENTENCE.match(text, match.end())):
                reading = _named(text, later.end(), options)
        listed = _LISTED.search(text[max(0, match.start() - 8) : match.start()]) and match.start() > 8
        if reading and not listed and asserted(text, match.start(), reading.end):
            yield Reading(reading.answer, match.start(), reading.end)


def _valid(reading: Reading | None, options: Sequence[str]) -> Reading | None:
    return reading if reading and reading.answer and ord(reading.answer) - ord("A") < len(options) else None


def _named(text: str, position: int, options: Sequence[str]) -> Reading | None:
    """The option that is named at this position, by letter or by its text."""
    filler = _FILLER.match(text, position)
    start = filler.end() if filler else position
    by_text = _option_text(text, start, options)
    letter = _LETTER.match(text, start)
    if not letter or (by_text and by_text.end > letter.end() + 2):
        return by_text or (Reading("", start, start) if _ABSTAINS.match(text, start) else None)
    end = letter.end()
    label = re.match(r"[.):, -]{1,4}", text[end : end + 4])
    following = _option_text(text, end + label.end(), options) if label else None
    answer = letter[0].upper()
    if following and following.answer == answer:
        return Reading("" if _ANOTHER.match(text, following.end) else answer, start, following.end)
    # Two letters, or one option's letter with another's text.
    next_line = re.match(r"[^\n]{0,200}\n {0,3}[A-Z][.)] ", text[end : end + 210]) and text[start - 1 : start] == "\n"
    return Reading("" if following or next_line or _ANOTHER.match(text, end) else answer, start, end)


@lru_cache(maxsize=64)
def _texts(options: tuple[str, ...]) -> list[tuple[str, str]]:
    """Each option's plain text and letter, longest first. Texts that are letters, or repeated, name nothing."""
    texts = [visible(option).lower().strip().removesuffix(".") for option in options]
    named = [(text, chr(ord("A") + i)) for i, text in enumerate(texts) if texts.count(text) == 1]
    return sorted((pair for pair in named if len(pair[0]) > 1 or pair[0].isdigit()), key=lambda pair: -len(pair[0]))


def _option_text(text: str, start: int, options: Sequence[str]) -> Reading | None:
    """The option whose whole text stands here, up to the end of a clause."""
    texts = _texts(tuple(options))
    ahead = text[start : start + (len(texts[0][0]) if texts else 0) + 24].lower()
    for option, letter in texts:
        if ahead.startswith(option) and re.match(
            r"[ )\"']{0,4}(?:\.(?!\d)|[\n;}]|$|,? (?:which|because|as|since)\b)", ahead[len(option) :]
        ):
            return Reading(letter, start, start + len(option))
    return None


def _implied(text: str, options: Sequence[str]) -> Reading | None:
    """The answer of a reply that never says 'the answer is'."""
    start = len(text) - len(text.lstrip())
    marks = list(_MARKED.finditer(text))
    opening = _named(text, start, options)
    if opening and re.match(r"[.):,\n]| {1,3}[-(\n]| {0,3}$", text[opening.end : opening.end + 5]):
        # An opening letter is the answer, unless it only begins a list of the options.
        others = any(mark[3] not in (None, opening.answer) for mark in marks)
        return opening if not others and asserted(text, start, opening.end) else None
    if _NO_OPTION.search(text):
        return None
    if not marks:
        return _concluded(text, options)
    if len({mark[mark.lastindex or 0] for mark in marks}) > 1:
        return None
    for mark in marks:
        before = re.split(r"[.!?]\s", text[max(0, mark.start() - 200) : mark.start()])[-1]
        after = "" if mark[3] else re.split(r"[.!?]\s|\n", text[mark.end() : mark.end() + 200])[0]
        if _DOUBT.search(f"{before}{mark[0]}{after}") or not asserted(text, mark.start(), mark.end()):
            return None
    reading = _named(text, marks[-1].start(marks[-1].lastindex or 0), options)
    return reading or None


def _concluded(text: str, options: Sequence[str]) -> Reading | None:
    """'... is <an option's text>.', in a reply that names no other option."""
    lower = text.lower()
    named = [option for option, _ in _texts(tuple(options)) if option in lower]
    if not named or any(option not in named[0] for option in named):
        return None
    start = lower.find(named[0])
    before = re.split(r"[.!?]\s", lower[max(0, start - 200) : start])[-1]
    if not re.search(r"\b(?:is|be|are):?\s{1,4}(?:the |an? |to )?$", before) or _DOUBT.search(before):
        return None
    reading = _option_text(text, start, options)
    return reading if reading and asserted(text, start, reading.end) else None
