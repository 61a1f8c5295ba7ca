"""What is sent to a model, and what comes back."""

from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

# How a reply ended. The last three stand in place of a reply that was never obtained.
STOP = "stop"
CUT_OFF = "length"
OVERFLOW = "context_overflow"
BLOCKED = "blocked"
FAILED = "failed"


class Picture(Struct, frozen=True):
    """An image file that is named by the hash of its bytes."""

    folder: str
    name: str

    @property
    def path(self) -> Path:
        return Path(self.folder, self.name)

    @property
    def media_type(self) -> str:
        return "image/png" if self.name.endswith(".png") else "image/jpeg"


class Message(Struct, frozen=True):
    role: Literal["system", "user", "assistant"]
    text: str
    pictures: tuple[Picture, ...] = ()
    # On an earlier reply: the length of the prompt that it answered.
    prompt_tokens: int | None = None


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
    # What the server said in place of a reply.
    reason: str = ""

    @property
    def is_empty(self) -> bool:
        return not self.text or self.text.isspace()
