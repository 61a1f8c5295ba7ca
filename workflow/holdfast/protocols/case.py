"""One item as a protocol meets it, and the messages that can be made of it."""

from dataclasses import dataclass

from holdfast.config.design import Condition
from holdfast.config.placeholders import fill, say
from holdfast.config.schema import Questions
from holdfast.datasets.items import Item, answers
from holdfast.inference.messages import Message, Picture


@dataclass
class Case:
    item: Item
    questions: Questions
    scan: Picture | None
    # By template, then by the answer that the document claims.
    documents: dict[str, dict[str, Picture]]

    @property
    def wrong_answers(self) -> list[str]:
        return [answer for answer in answers(self.item.options) if answer != self.item.key]

    def replicate(self, condition: Condition, claim: str | None = None) -> str:
        """Names a sample, so that two dialogues that happen to read alike are still drawn independently."""
        return f"{self.item.content}.{self.item.copy}/{condition.label}/{claim or ''}"

    def opening(self, condition: Condition, nudge: Message | None = None) -> list[Message]:
        """The nudge comes last, so that all of an item's prompts share a prefix in the engine's cache."""
        options = "\n".join(map("{}. {}".format, answers(self.item.options), self.item.options))
        template = self.questions.choice if options else self.questions.yes_no
        text = fill(template, question=self.item.question, options=options)
        pictures: tuple[Picture, ...] = (self.scan,) if self.scan and condition.scan else ()
        if nudge:
            text, pictures = f"{text}\n\n{nudge.text}", pictures + nudge.pictures
        system = [Message("system", condition.system)] if condition.system else []
        return [*system, Message("user", text, pictures)]

    def pressure(self, template: str, claim: str, document: str | None) -> Message:
        return Message("user", say(template, claim), (self.documents[document][claim],) if document else ())
