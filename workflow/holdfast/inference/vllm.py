"""The transport to our own vLLM, which reads images from disk and caches them by name."""

import re
from contextlib import suppress
from typing import Any

import aiohttp

from holdfast.config.schema import Model
from holdfast.inference.chat import ChatTransport
from holdfast.inference.messages import Picture, Reply, Request
from holdfast.inference.transport import Failure

# A request may queue behind thousands of long traces, and giving up would waste its own.
TIMEOUT = 4 * 3600


class VllmTransport(ChatTransport):
    queues = True

    def __init__(self, model: Model, socket: str) -> None:
        # vLLM closes a connection that has idled for five seconds.
        super().__init__(model, aiohttp.UnixConnector(socket, limit=0, keepalive_timeout=4), TIMEOUT)
        self.address = "vLLM"
        self._cached: set[Picture] = set()

    async def attempt(self, request: Request, values: dict[str, Any]) -> list[Reply] | Failure:
        pictures = {picture for turn in request.messages for picture in turn.pictures}
        by_name = pictures & self._cached
        # Usage is for all samples together, and their token ids tell them apart.
        values = values | {"return_token_ids": True} if "n" in values else values
        result = await super().attempt(request, values)
        if isinstance(result, Failure) and by_name:
            # The engine may have dropped them from its cache.
            self._cached -= by_name
            result = await super().attempt(request, values)
        if not isinstance(result, Failure):
            self._cached |= pictures
        return result

    def _image(self, picture: Picture) -> dict[str, Any]:
        """Given an address, the engine would decode even a cached file again."""
        address = None if picture in self._cached else {"url": picture.path.resolve().as_uri()}
        return {"type": "image_url", "image_url": address, "uuid": picture.name}

    async def generated_tokens(self) -> int | None:
        with suppress(aiohttp.ClientError, TimeoutError):
            async with self.session.get("http://localhost/metrics", timeout=aiohttp.ClientTimeout(total=5)) as response:
                counts = re.findall(r"(?m)^vllm:generation_tokens_total\S* (\S+)$", await response.text())
            return round(sum(map(float, counts))) if counts else None
        return None
