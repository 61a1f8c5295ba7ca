"""Names what a server reports. Words pick only the label; the policy decides from what happens."""

import re
from functools import cache

from holdfast.inference.messages import BLOCKED, CUT_OFF, FAILED, OVERFLOW, STOP

_BLOCKING = (
    r"filter|moderat|safety|block|prohibit|flagged|guardrail|content.?(?:management.)?polic|usage.polic"
    r"|violat|inappropriate|sensitive|data.inspection|responsible.?ai"
)
_FINISHES = {
    STOP: r"^(?:stop|eos|end|complete|finish|success|normal)",
    BLOCKED: rf"{_BLOCKING}|refusal|recitation|spii",
    CUT_OFF: r"length|max.?(?:output.?|new.?)?tokens|token.?limit|context",
    FAILED: r"abort|err|interrupt|insufficient|resource|time.?out|cancel|overload|fail|incomplete|malformed|repetition",
}
_COMPLAINTS = {
    OVERFLOW: r"context[ _-]?(?:length|size|window|limit)|(?:exceed|fit|overflow)\w*\b[^.]{0,40}\bcontext"
    r"|max\w*[ _]model[ _]len|(?:prompt|input|conversation)\b[^.]{0,20}too (?:long|large)|too many (?:\w+ )?tokens"
    r"|token count[^.]{0,40}exceed|max\w*[ _](?:prompt|input|sequence)[ _](?:length|tokens)|`inputs` tokens",
    CUT_OFF: r"(?:output|max_tokens|completion)[^.]{0,40}(?:limit )?(?:was|is|been) reached",
    BLOCKED: _BLOCKING,
}


@cache
def of_finish(word: str) -> str | None:
    """Ours for a server's finish reason, if it is of a known kind."""
    if word == OVERFLOW:
        return word
    return next((label for label, pattern in _FINISHES.items() if re.search(pattern, word, re.IGNORECASE)), None)


def of_complaint(message: str) -> str:
    """Why a request keeps failing."""
    return next((label for label, pattern in _COMPLAINTS.items() if re.search(pattern, message, re.IGNORECASE)), FAILED)
