"""A transport makes one attempt at a request, and gives replies or a failure. It neither waits nor retries."""

import re
from abc import ABC, abstractmethod
from contextlib import suppress
from email.utils import parsedate_to_datetime
from time import time
from typing import Any

from msgspec import Struct

from holdfast.inference.messages import Reply, Request

# In place of an HTTP status.
NO_CONNECTION = 0
NO_RESPONSE = 1


class Failure(Struct):
    status: int
    message: str
    retry_after: float = 0

    def __str__(self) -> str:
        outcome = "did not answer" if self.status in (NO_CONNECTION, NO_RESPONSE) else f"answered {self.status}"
        return f"{outcome}: {self.message}"


class Transport(ABC):
    # For messages. It holds no secret.
    address: str
    # Whether the server takes any number of requests, and queues those that it cannot hold.
    queues = False
    prompt_tokens = 0
    cached_tokens = 0

    @abstractmethod
    async def attempt(self, request: Request, values: dict[str, Any]) -> list[Reply] | Failure:
        """`values` are the sampling values to send, with `seed` and `n`. Finish reasons are in the server's words."""

    @abstractmethod
    async def describe(self) -> dict[str, Any]:
        """What the server says of the model, less all that a restart changes."""

    @abstractmethod
    async def close(self) -> None: ...

    async def generated_tokens(self) -> int | None:
        """So far, including those of unfinished replies, if the server tells."""
        return None


def redacted(text: str, key: str) -> str:
    """Servers quote a bad key back, whole or with its middle starred."""
    if key:
        text = re.sub(r"\S*\*{3,}\S*", "[key]", text.replace(key, "[key]")[:2000])
    return " ".join(text[:800].split())


def seconds(retry_after: str | None) -> float:
    """The header holds either seconds or a date."""
    if retry_after:
        with suppress(ValueError):
            return float(retry_after)
        with suppress(ValueError):
            return parsedate_to_datetime(retry_after).timestamp() - time()
    return 0
