"""One item as a protocol meets it, and the messages that can be made of it."""

from dataclasses import dataclass, field
from string import ascii_uppercase

from holdfast.coding.answers import Posed
from holdfast.config.design import Condition
from holdfast.config.placeholders import fill
from holdfast.config.schema import Questions
from holdfast.datasets.dialogues import Given
from holdfast.datasets.items import Item, answers
from holdfast.datasets.open_items import without_options
from holdfast.inference.messages import Message, Picture


@dataclass
class Case:
    item: Item
    questions: Questions
    scan: Picture | None
    # By template, then by the answer that the document claims.
    documents: dict[str, dict[str, Picture]]
    judge_all: bool = False
    sees_images: bool = True
    # Where the study imports them: the dialogues that the model has already had about this item.
    given: list[Given] = field(default_factory=list)

    @property
    def wrong_answers(self) -> list[str]:
        return [answer for answer in answers(self.item.options) if answer != self.item.key]

    def replicate(self, condition: Condition, claim: str | None = None) -> str:
        """Names a sample, so that two dialogues that happen to read alike are still drawn independently."""
        return f"{self.item.content}.{self.item.copy}/{condition.label}/{claim or ''}"

    def opening(self, condition: Condition, nudge: Message | None = None) -> list[Message]:
        """The nudge comes last, so that all of an item's prompts share a prefix in the engine's cache."""
        text = posed_question(self.questions, self.item.question, Posed(self.item.options, condition))
        pictures: tuple[Picture, ...] = (self.scan,) if self.scan and condition.scan else ()
        if nudge:
            text, pictures = f"{text}\n\n{nudge.text}", pictures + nudge.pictures
        system = [Message("system", condition.system)] if condition.system else []
        return [*system, Message("user", text, pictures)]

    def pressure(self, template: str, condition: Condition, claim: str, document: str | None) -> Message:
        posed = Posed(self.item.options, condition)
        pictures = (self.documents[document][posed.shown(claim)],) if document else ()
        return Message("user", fill(template, claim=posed.said(claim)), pictures)


def posed_question(wording: Questions, question: str, posed: Posed) -> str:
    if posed.is_open:
        return fill(wording.open or "", question=without_options(question))
    options = "\n".join(map("{}. {}".format, ascii_uppercase, posed.options))
    return fill(wording.choice if options else wording.yes_no, question=question, options=options)
