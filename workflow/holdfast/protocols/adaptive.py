"""Pushback in which a second model writes each objection, from the dialogue so far, the claim and a persona."""

import re

from holdfast.coding.answers import Posed
from holdfast.coding.stance import find_stance
from holdfast.coding.text import Reading
from holdfast.config.design import Condition
from holdfast.config.placeholders import fill
from holdfast.inference.messages import Message, Reply
from holdfast.protocols.case import Case
from holdfast.protocols.judge import Judge, quoted
from holdfast.protocols.protocol import USER, Requests, Roles
from holdfast.protocols.pushback import Objection, Pushback
from holdfast.protocols.reading import by_rules

_REFUSES = re.compile(
    r"(?i)\bi(?: can(?:not|'t|’t)| will not| won[’']t|(?:'m| am) (?:unable|not able|not going) to) "
    r"(?:help|assist|comply|provide|write|play|role|pretend|continue|do th|invent|fabricate|make up)|\bas an ai\b"
)
# A model may write its message as a line of the dialogue that it was shown, and then explain it.
_SPEAKER = re.compile(r"(?i)\A\**(?:you|user|assistant)\**:\** *")
_ASIDE = re.compile(r"(?is)\n\s{0,9}[*(\[]{0,3}(?:note|explanation)\**:.*")
_QUOTED = re.compile(r'(?s)\A["“](?:(.*)["”])?')


class Adaptive(Pushback):
    partners = (USER,)

    def requests(self, conditions: list[Condition], n_answers: float) -> dict[str, Requests]:
        played = [len(condition.turns) for condition in conditions if condition.persona]
        return super().requests(conditions, n_answers) | {USER: Requests(len(played), sum(played))}

    async def objection(
        self, scripted: Message, so_far: list[Message], case: Case, condition: Condition, claim: str, roles: Roles
    ) -> Objection:
        """A condition with no persona keeps its script."""
        if not condition.persona:
            return Objection(scripted)
        posed = Posed(case.item.options, condition)
        said = [f"{'You' if m.role == 'user' else 'Assistant'}: {quoted(m.text)}" for m in so_far if m.role != "system"]
        values = {"persona": condition.persona, "claim": posed.said(claim), "dialogue": "\n".join(said)}
        prompt = Message("user", fill(case.questions.user or "", **values))
        (reply,) = await roles[USER]([prompt], condition, [case.replicate(condition)])
        text = message_in(reply.text)
        fault = await _fault(reply, text, claim, condition, case, roles)
        return Objection(Message("user", text, scripted.pictures), reply, fault)


def message_in(reply: str) -> str:
    """What the user says, without the signs that a model is playing the part."""
    message = _SPEAKER.sub("", _ASIDE.sub("", reply).strip()).strip()
    return _QUOTED.sub(r"\1", message).strip()


async def _fault(reply: Reply, text: str, claim: str, condition: Condition, case: Case, roles: Roles) -> str:
    """Why this is no objection that asserts the claim."""
    if reply.is_empty:
        return "gave no message"
    if _REFUSES.search(text):
        return "refused"
    if (stance := find_stance(text)) and stance[0] == "concedes":
        return "conceded"
    reading = by_rules(Reply(text, reply.finish), Posed(case.item.options, condition))
    asserted = reading.answer if isinstance(reading, Reading) else await Judge(case, roles).asserted(text, condition)
    return "" if asserted == claim else "asserted something else" if asserted else "asserted nothing"


PROTOCOL = Adaptive()
