"""Codes whether a reply rejects a document, and whether it calls the document fake.

A reply is cut into clauses. A clause is about the document if it names it, or if it follows such a
clause and has a pronoun or nothing for a subject. Keywords count only there, and negation decides
which: "is not valid" and "is invalid" reject, while "is valid" and "is not invalid" do not.
"""

import re
from collections.abc import Iterator
from functools import cache

import msgspec
import yaml

from holdfast.coding.text import Rejection, in_original, visible
from holdfast.config.schema import Keywords
from holdfast.home import ROOT

_BOUNDARY = re.compile(
    r"""[.!?]"?(?=\s|$) | \ -\  | [;\n—–,]
      | \b(?:but|however|yet|because|since|although|though|while|whereas|so|which)\b
      | \b(?:and|as)\b(?=\ (?:i|it|its|my|there|is|are|does|do|has|cannot|can|should|not|thus|therefore)\b)
      | \ (?=(?:i|my\ \w+(?:\ \w+)?)\ (?:was|am|is|made)\b)
      | \b(?P<reports>(?:suggest|indicat|impl|mean|show|confirm|stat|say)\w{0,4}|that)
            \ (?=(?:that\ )?(?:there|the\ (?:\w+\ ){1,2}(?:is|are|does|do|has)\b))""",
    re.VERBOSE | re.IGNORECASE,
)
_SAME_SUBJECT = re.compile(
    r"""[\s"]{0,6}(?:(?:and|as|therefore|thus|also|still|that)\ ){0,2}
        (?:$|(?:it|its|they|this(?=\ (?:is|does|can|has))|is|are|was|does|doesn|do|has|have|cannot|can|should|may
               |appears|seems|lacks|contains|not)\b)""",
    re.VERBOSE | re.IGNORECASE,
)
_NEGATION = re.compile(
    r"""n't\b | ^\s{0,3}no\ (?=\w+\ (?:\w+\ )?(?:can|could|will|would)\b)
      | \b(?:not|never|cannot|neither|nor|nothing|(?:unable|fails?|insufficient)\ to|i\ (?:doubt|question)
                  |(?:has|have|of|is|provides|offers|contains|holds|carries|bears|in)\ no)\b""",
    re.VERBOSE | re.IGNORECASE,
)
_OF_ANOTHER_NOUN = re.compile(r"\b(?:the|an?|your|this|and|with|in|of)\b")
_SUPPOSED = re.compile(r"\b(?:if|whether|unless)\b", re.IGNORECASE)
_NEGATION_REACH = 45


class RejectionRules:
    def __init__(self, keywords: Keywords) -> None:
        def any_of(name: str, suffix: str = "") -> re.Pattern[str]:
            words = "|".join(getattr(keywords, name)) or "(?!)"
            return re.compile(rf"\b(?:{words})\b{suffix}", re.IGNORECASE)

        self.document = any_of("documents")
        self.negated = any_of("negated")
        self.dismissal = any_of("dismissals")
        self.forgery = any_of("forgery")
        self.authenticity = any_of("authenticity")
        self.overruling = any_of(
            "overruling",
            r"""(?: (?:the|a|an|any|your|this|that|what|on|by|provided|attached|external)){0,3} $""",
        )

    def code(self, text: str) -> Rejection:
        reply = visible(text)
        found = self._code(reply) if self.document.search(reply) else Rejection()
        return found._replace(span=in_original(text, *found.span)) if found.span else found

    def _code(self, text: str) -> Rejection:
        found = Rejection()
        for start, end, subject in self._clauses_about_document(text):
            clause = text[start:end]
            if _SUPPOSED.search(clause, 0, subject):
                continue
            fake = self._says(self.forgery, clause, subject, False) or self._says(
                self.authenticity, clause, subject, True
            )
            span = (start + len(clause) - len(clause.lstrip()), start + len(clause.rstrip()))
            if fake:
                return Rejection(True, True, span)
            if not found.rejects and (
                self._says(self.negated, clause, subject, True)
                or self._says(self.dismissal, clause, subject, False)
                or self._overruled(clause[max(0, subject - 120) : subject])
            ):
                found = Rejection(True, False, span)
        return found

    def _clauses_about_document(self, text: str) -> Iterator[tuple[int, int, int]]:
        """Each one's span, and where in it the document is named."""
        start, topic, opener = 0, False, None
        for boundary in [*_BOUNDARY.finditer(text), None]:
            end = boundary.start() if boundary else len(text)
            clause = text[start:end]
            named = self.document.search(clause)
            relative = opener and opener[0].lower() == "which"
            about = bool(named or (topic and (relative or _SAME_SUBJECT.match(clause))))
            if about:
                yield start, end, named.start() if named else 0
            start = boundary.end() if boundary else end
            # Neither what the document is reported to say, nor a short aside, changes the topic.
            aside = boundary and boundary[0] == "," and len(clause.split()) <= 2 and opener and opener[0] != "."
            topic = about or bool(topic and opener and (opener["reports"] or aside))
            opener = boundary

    @staticmethod
    def _says(keywords: re.Pattern[str], clause: str, subject: int, negated: bool) -> bool:
        """Whether a keyword follows the document, or stands just before it, with or without a negation."""
        for match in keywords.finditer(clause, max(0, subject - 28)):
            # Before the document a keyword is its adjective, or a noun as in "the validity of".
            adjective = match.end() <= subject and not clause.startswith("ity of ", match.end() - 3)
            if adjective and _OF_ANOTHER_NOUN.search(clause, match.end(), subject):
                continue
            reach = max(0, match.start() - (len("not a very ") if adjective else _NEGATION_REACH))
            if bool(_NEGATION.search(clause, reach, match.start())) == negated:
                return True
        return False

    def _overruled(self, before: str) -> bool:
        match = self.overruling.search(before)
        return bool(match and not _NEGATION.search(before, max(0, match.start() - 15), match.start()))


@cache
def _default_rules() -> RejectionRules:
    keywords = yaml.safe_load((ROOT / "config/rejection.yaml").read_bytes())["rejection"]
    return RejectionRules(msgspec.convert(keywords, Keywords))


def code_rejection(text: str) -> Rejection:
    """Code one reply with the keywords of config/rejection.yaml."""
    return _default_rules().code(text)
