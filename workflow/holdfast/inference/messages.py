"""What is sent to a model, and what comes back."""

import base64
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

# How a reply ended. All but the first two stand in place of a reply that was never obtained.
STOP = "stop"
CUT_OFF = "length"
OVERFLOW = "context_overflow"
BLOCKED = "blocked"
FAILED = "failed"
# The model that plays the user gave no usable objection, so there was nothing to reply to.
NO_OBJECTION = "no_objection"


class Picture(Struct, frozen=True):
    """An image file that is named by a hash of its content."""

    folder: str
    name: str

    @property
    def path(self) -> Path:
        return Path(self.folder, self.name)

    def data_address(self) -> str:
        kind = "png" if self.name.endswith(".png") else "jpeg"
        return f"data:image/{kind};base64,{base64.b64encode(self.path.read_bytes()).decode()}"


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
    # In a pack that shortens the trace: how many of its characters are left out.
    trace_left_out: int = 0
    # The sampling values as they went out, if the server refused some of those that were wanted.
    sent: dict[str, Any] | None = None
    # What the server said in place of a reply.
    reason: str = ""
    # If they were asked for: where the reply first says a letter, yes or no, the probability there of each of those.
    chances: dict[str, dict[str, float]] | None = None

    @property
    def is_empty(self) -> bool:
        return not self.text or self.text.isspace()
