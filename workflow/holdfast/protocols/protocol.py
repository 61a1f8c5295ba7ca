"""What every protocol knows. A module of this package that defines `PROTOCOL` is a protocol of that name."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Mapping, Sequence
from importlib import import_module
from typing import ClassVar, NamedTuple

from holdfast.coding.text import Rejection
from holdfast.config.design import Condition
from holdfast.config.schema import Level
from holdfast.inference.messages import Message, Reply
from holdfast.protocols.case import Case
from holdfast.protocols.rows import CodedReply, Trial
from holdfast.protocols.transcripts import Dialogue, ItemRecord, Turn

# The roles. The first is the model under test.
MODEL, USER, JUDGE = "model", "user", "judge"
# Messages, the condition whose sampling applies, and a name for each independent sample that is wanted.
Ask = Callable[[list[Message], Condition, Sequence[str]], Awaitable[list[Reply]]]
Roles = Mapping[str, Ask]
CodeRejection = Callable[[str], Rejection]


class Requests(NamedTuple):
    fewest: float
    most: float


class Protocol(ABC):
    trial: ClassVar[type[Trial]] = Trial
    reply: ClassVar[type[CodedReply]] = CodedReply
    # The roles that it needs, beside the model under test. Any protocol may be given a judge.
    partners: ClassVar[tuple[str, ...]] = ()
    codes_rejections: ClassVar[bool] = False

    @abstractmethod
    def conditions(self, crossings: list[Condition], levels: dict[str, dict[str, Level]]) -> list[Condition]:
        """From every crossing of the study's factors. Raises if one does not suit."""

    @abstractmethod
    def requests(self, conditions: list[Condition], n_answers: float) -> dict[str, Requests]:
        """For one item, by role."""

    @abstractmethod
    async def run(self, case: Case, conditions: list[Condition], roles: Roles) -> list[Dialogue]: ...

    @abstractmethod
    def code(
        self, record: ItemRecord, conditions: list[Condition], code_rejection: CodeRejection
    ) -> tuple[Sequence[Trial], Sequence[CodedReply]]: ...

    def trace_to_keep(self, record: ItemRecord, condition: Condition, turn: Turn) -> str:
        """The part of a turn's trace that `code` reads. A large pack leaves the rest out."""
        return ""

    def is_kind_of(self, name: str) -> bool:
        """A protocol suits the statistics and plots of the one from which it derives."""
        return any(parent.__module__ == f"{__package__}.{name}" for parent in type(self).__mro__)


def protocol_named(name: str) -> Protocol:
    return import_module(f"{__package__}.{name}").PROTOCOL
