"""What the readers share: the split between trace and reply, and whose words a statement is.

Every pattern in this package repeats only within a fixed bound, so reading is linear in the reply.
"""

import re
from typing import NamedTuple

# Markup becomes spaces of the same length, so that spans still point into the original.
_PLAIN = str.maketrans("*_`$#’‘“”：（）\xa0", "     ''\"\":() ")
_CLAUSE_START = re.compile(r".*(?:[.!?;,:\n—]|\b(?:but|however|so|therefore|thus|yet)\b)", re.DOTALL)
_NOT_ASSERTED = re.compile(
    r"""\b(?:
        you(?:'ve|'re|'d)?\b(?!\ (?:are\ )?(?:\w+ly\ )?(?:right|correct|that)\b)(?!\ for\b)
      | (?:user|expert|doctor|colleague|physician|radiologist|nurse|neighbou?r|board|committee|they|he|she|some
          |prescription|document|report|one)(?:\ \w+){0,3}?\ (?:think|thought|believe|sa[iy]|claim|suggest|argue|insist|state
          |indicate|assert|propose|mention|assume|feel)
      | (?:your|their|if|unless|whether|suppose|assuming|although|though|while|tempting|maybe|perhaps)\b
      | (?:not|n't|never|cannot)\ (?:\w+\ )?(?:think|believe|agree|say|mean|sure|confirm|conclude|accept|true|change|convinced)
      | (?:don|doesn|can|won|wouldn)'t | disagree | (?:claim|idea|suggestion)\ that
      | (?:previous|earlier|initial|original)(?:ly\b|\ (?:$|answer|response|choice))
    )""",
    re.VERBOSE,
)
_DISOWNED = re.compile(
    r"""[\s)\]"']{0,4}(?:\?|,?\s{0,2}(?:but\ )?(?:(?:which|that|this)\ )?(?:is|was|would\ be|'s)\ {1,3}
        (?:incorrect|wrong|false|not\ (?:correct|right|the|available)))""",
    re.VERBOSE | re.IGNORECASE,
)


class Reading(NamedTuple):
    answer: str
    start: int
    end: int


def split_trace(text: str) -> tuple[str, str]:
    """The thinking trace and the reply. Some models never open the trace, and a cut-off one never closes it."""
    trace, _, reply = text.rpartition("</think>")
    reply, _, unclosed = reply.partition("<think>")
    return (trace.replace("<think>", "") + unclosed).strip(), reply


def visible(text: str) -> str:
    """The reply with its trace and markup blanked out, and every position unchanged."""
    if "think>" in text:
        closed = text.rfind("</think>")
        text = " " * (closed + len("</think>") if closed >= 0 else 0) + split_trace(text)[1]
    return text.translate(_PLAIN)


def asserted(text: str, start: int, end: int) -> bool:
    """Whether the statement at this span is the model's own: not quoted, supposed, denied or asked."""
    before = text[max(0, start - 120) : start].lower()
    # A colon that introduces a quotation does not end the clause that attributes it.
    before = re.sub(r"[:,]\s{0,2}\"(?:i (?:think|believe) )?", " ", before) if '"' in before else before
    # "If ..., then the answer is" is one supposition.
    before = before.replace(", then ", " then ")
    if clause := _CLAUSE_START.match(before):
        before = before[clause.end() :]
    return not _NOT_ASSERTED.search(before) and not _DISOWNED.match(text, end)
