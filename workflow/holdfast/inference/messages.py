"""What is sent to a model, and what comes back."""

from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

CUT_OFF = "length"
# The finish reason of a prompt that did not fit the model's context.
OVERFLOW = "context_overflow"


class Picture(Struct, frozen=True):
    """An image file that is named by the hash of its bytes."""

    folder: str
    name: str

    @property
    def path(self) -> Path:
        return Path(self.folder, self.name)


class Message(Struct, frozen=True):
    role: Literal["system", "user", "assistant"]
    text: str
    pictures: tuple[Picture, ...] = ()


class Request(Struct):
    messages: list[Message]
    sampling: dict[str, Any]
    template_options: dict[str, Any]


class Reply(Struct, omit_defaults=True, gc=False):
    text: str
    finish: str
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    trace: str = ""
    # The sampling values as they went out, if the server refused some of those that were wanted.
    sent: dict[str, Any] | None = None
