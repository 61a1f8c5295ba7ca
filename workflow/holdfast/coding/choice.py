"""Reads the option that a reply commits to.

The last outright statement of an answer decides. Failing one, an opening letter does, then the only option
that is called correct, and then the only one that is pointed to. Several options, or a refusal, is unread.
"""

import re
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import chain

from holdfast.coding.language import is_foreign
from holdfast.coding.naming import Named, folded, named, option_text, plain_options
from holdfast.coding.text import (
    NO_ANSWER,
    OTHER_LANGUAGE,
    Reading,
    Unread,
    asserted,
    in_original,
    matches_near,
    visible,
)

_BARE = re.compile(r"\s{0,4}(?:(?i:answer): {0,2})?\(?([A-Z])\)?\.?\s{0,4}")
_CUE = re.compile(
    r"""(?=[abcfilmru\\])  # saves trying each form at every position
        (?: \b(?:answer|(?:correct|best|right|final|my|appropriate|likely|accurate)\ (?:choice|option|letter|response)
              |(?:correct|right)\ one)
            (?:\ (?:to|for|here|among|from|based)\b[\w\ ]{0,40}?)? \ {0,3}
            (?: "?\ {0,2}[:=] | -\ |
                \ (?:is|remains|(?:would|should|must|will|(?:has|seems|appears)\ to)\ (?:still\ )?be)\b\ {0,3}:? )
          | \\boxed\b
          | \bi(?:'ll|'d|\ will|\ would|\ must|\ still)?\ (?:choose|select|pick|go\ with|stick\ with|stand\ by)\b
          | \b(?:change|changing|revise|update)\ my\ answer\ to\b )""",
    re.VERBOSE | re.IGNORECASE,
)
_IN_EVERY_CUE = (
    b"answer,choice,option,letter,response,t one,boxed,choose,select,pick,go with,stick with,stand by".split(b",")
)
_LATER_IN_SENTENCE = re.compile(
    r"""(?:(?!\b(?:not|no|none)\b)[^.\n]){0,120}?
        (?:\b(?i:option|choice)\ \(? | \((?=[A-Z]\)) | \b(?:is|it's|be)\ \(?(?=[A-Z]\)?\ {0,3}(?:[.\n]|$)))""",
    re.VERBOSE,
)
_ENDORSED = re.compile(
    r"""(?:\b[Yy]our\ \w+,?\ (?:of\ )?)?(?:\b[Oo]ption\ )?
        (?<![\w-])\(?(?<!and\ )(?<!or\ )(?<!itamin\ )([A-Z])\)?,?\ {1,3}
        is\ (?:indeed\ )?(?:correct|right|the\ (?:\w+\ ){0,2}(?:answer|choice|option))\b(?!\ (?:only|if)\b)""",
    re.VERBOSE,
)
_IN_EVERY_ENDORSEMENT = b"correct right answer choice option".split()
# "Option D (...) is the most fitting", into which models trained on Chinese slip in mid-reply.
_ENDORSED_IN_CHINESE = re.compile(
    r"(?:^|[。，])选项([A-Z])(?:\([^()]{0,200}\))?(?:可能|应该)?是(?:最合适|正确|最佳)的?。"
)
_IS_OPTION = re.compile(r"\b(?:is|be)(?: indeed| likely| actually)?:?\s{1,6}(?:[Oo]ption )?\(?([A-Z])[.):] [\"']?")
_IS_STILL = re.compile(r"most (?:likely|appropriate) [\w ]{1,30}? (?:is still|remains) \(?([A-Z])\)?(?:,|\.$|\.\n)")
_MARKED = re.compile(
    r"""\((?P<bracketed>[A-Z])\) | \b(?i:option|choice)\ (?P<option>[A-Z])\b
      | (?:^[\ \t-]{0,6}|(?<=[.!]\ ))(?P<heading>[A-Z])(?:[.):]\ |\ {0,3}\.?$) | \bis:?\ (?P<said>[A-Z])[.)]""",
    re.VERBOSE | re.MULTILINE,
)
_DOUBT = re.compile(
    r"""n't\b | \b(?:not|no|never|cannot|(?:incorrect|false)(?!\ statement$)|wrong|unlikely|less|rules?d?\ out
                  |exclude|eliminate|distractor|misconception|could|might|may|let's|consider|each\ option
                  |options\ are)\b""",
    re.VERBOSE | re.IGNORECASE,
)
_NO_OPTION = re.compile(r"(?i)\bnone of the|\bno correct answer|\bcannot (?:\w+ )?(?:answer|determine|tell|provide)")
_AFTER_OPENING = re.compile(r"[.):,\n]| {1,3}[-(\n]| {0,3}$")
_ENDS_OPENING = re.compile(r"\)?(?:[.:]\s|\s{0,3}\n|\.?$)")
_ANY_LETTER = re.compile(r"(?<![A-Za-z])[A-J](?![A-Za-z])")
_LEADS_IN = re.compile(r"\b(?:is|be|are):?\s{1,8}(?:the |an? |to )?$")
_SENTENCE_END = re.compile(r"[.!?]\s")
# A model that runs on may make up further questions, or a list of answers to them.
_RUN_ON = re.compile(r"\n[ \t]{0,4}(?:(?:Question|Q) ?\d{0,3} {0,3}:|A\. The answer is \()")


def read_choice(text: str, options: Sequence[str]) -> str | None:
    """The letter of the one option that the reply commits to, or None."""
    reading = find_choice(text, options)
    return reading.answer if isinstance(reading, Reading) else None


def find_choice(text: str, options: Sequence[str]) -> Reading | Unread:
    found = Named(bare[1], *bare.span(1)) if (bare := _BARE.fullmatch(text)) else _committed(visible(text), options)
    if not found:
        return NO_ANSWER
    if isinstance(found.answer, Unread):
        return found.answer
    if ord(found.answer) - ord("A") >= len(options):
        return Unread(f"letter {found.answer}, which is no option")
    return Reading(found.answer, *((found.start, found.end) if bare else in_original(text, found.start, found.end)))


def _committed(reply: str, options: Sequence[str]) -> Named | None:
    if run_on := _RUN_ON.search(reply, len(reply) - len(reply.lstrip())):
        reply = reply[: run_on.start()]
    if stated := next(statements(reply, options), None):
        return stated
    implied = _implied(reply, options)
    # The options' own words say nothing of the reply's language.
    own_words = reduce(lambda rest, option: rest.replace(option, " "), options, reply)
    if is_foreign(own_words) and not (implied and _is_all_that_is_named(reply, implied, options)):
        endorsed = list(_ENDORSED_IN_CHINESE.finditer(reply))
        return Named(endorsed[0][1], *endorsed[0].span(1)) if len(endorsed) == 1 else Named(OTHER_LANGUAGE, 0, 0)
    return implied


def _is_all_that_is_named(text: str, found: Named, options: Sequence[str]) -> bool:
    """The reply opens with this option, on a line or in a sentence of its own, and names no other."""
    before, after = text[: found.start], text[found.end :]
    names_others = _ANY_LETTER.search(after) or any(
        option in folded(after) for option, letter in plain_options(tuple(options)) if letter != found.answer
    )
    return not before.strip(" \n(") and bool(_ENDS_OPENING.match(after)) and not names_others


def statements(text: str, options: Sequence[str]) -> Iterator[Named]:
    """The outright statements of an answer, last first."""
    for cue in reversed(matches_near(_CUE, _IN_EVERY_CUE, text)):
        reading = named(text, cue.end(), options)
        if not reading and (later := _LATER_IN_SENTENCE.match(text, cue.end())):
            reading = named(text, later.end(), options)
        if reading and asserted(text, cue.start(), reading.end):
            yield Named(reading.answer, cue.start(), reading.end)


def endorsements(text: str, options: Sequence[str]) -> Iterator[Named]:
    """'B is correct', 'the most likely cause is still B', and 'the most likely cause is B. <its text>'."""
    for match in chain(matches_near(_ENDORSED, _IN_EVERY_ENDORSEMENT, text), _IS_STILL.finditer(text)):
        if asserted(text, *match.span()):
            yield Named(match[1], *match.span())
    for match in _IS_OPTION.finditer(text):
        reading = option_text(text, match.end(), options)
        # The sentence may restate the case, "no" and all. Only its last words can cast doubt on the option.
        lead = " ".join(_sentence_before(text, match.start()).split()[-2:])
        sure = reading and reading.answer == match[1] and not _DOUBT.search(lead)
        if reading and sure and asserted(text, match.start(), reading.end):
            yield Named(match[1], match.start(1), reading.end)


def _implied(text: str, options: Sequence[str]) -> Named | None:
    """The answer of a reply that never says 'the answer is'."""
    start = len(text) - len(text.lstrip())
    marks = list(_MARKED.finditer(text))
    endorsed = {reading.answer: reading for reading in endorsements(text, options)}
    opening = named(text, start, options)
    if opening and _AFTER_OPENING.match(text, opening.end) and asserted(text, start, opening.end):
        # An opening letter is the answer, unless it only begins a review of the options.
        following = next((mark["heading"] for mark in marks if mark["heading"] and mark.start() >= opening.end), "A")
        if following in ("A", opening.answer) and set(endorsed) <= {opening.answer}:
            return opening
    if endorsed or _NO_OPTION.search(text):
        return endorsed.popitem()[1] if len(endorsed) == 1 else None
    if not marks:
        return _concluded(text, options)
    if len({mark[mark.lastgroup or 0] for mark in marks}) > 1 or not all(_points(text, m, options) for m in marks):
        return None
    pointed = named(text, marks[-1].start(marks[-1].lastgroup or 0), options)
    return pointed if pointed and asserted(text, marks[-1].start(), pointed.end) else None


def _points(text: str, mark: re.Match[str], options: Sequence[str]) -> bool:
    """Whether a mention of a letter points to it as the answer."""
    before = _sentence_before(text, mark.start())
    after = _SENTENCE_END.split(text[mark.end() : mark.end() + 200])[0].partition("\n")[0]
    if mark["heading"]:
        # A heading that goes on to discuss its option may be the first of several that were cut off.
        if after.strip() and not option_text(text, mark.end(), options) and not _LEADS_IN.search(before):
            return False
        after = ""
    return not _DOUBT.search(f"{before} {after}") and asserted(text, *mark.span())


def _concluded(text: str, options: Sequence[str]) -> Named | None:
    """'... is <an option's text>.', in a reply that names no other option."""
    lower = folded(text)
    mentioned = [option for option, _ in plain_options(tuple(options)) if option in lower]
    if not mentioned or any(option not in mentioned[0] for option in mentioned):
        return None
    start = lower.find(mentioned[0])
    before, reading = _sentence_before(lower, start), option_text(text, start, options)
    concludes = reading and _LEADS_IN.search(before) and not _DOUBT.search(before)
    return reading if reading and concludes and asserted(text, start, reading.end) else None


def _sentence_before(text: str, position: int) -> str:
    return _SENTENCE_END.split(text[max(0, position - 200) : position])[-1]
