"""The transport to a server that speaks OpenAI's chat-completions protocol."""

import urllib.request
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import urlsplit

import aiohttp
import msgspec

from holdfast.config.schema import Model
from holdfast.inference import wire
from holdfast.inference.keys import api_key
from holdfast.inference.messages import Picture, Reply, Request
from holdfast.inference.transport import NO_CONNECTION, NO_RESPONSE, Failure, Transport, redacted, seconds

TIMEOUT = 1800


class ChatTransport(Transport):
    def __init__(self, model: Model, connector: aiohttp.BaseConnector | None = None, timeout: float = TIMEOUT) -> None:
        self._id, self._key = model.id, api_key(model)
        url = urlsplit(model.endpoint or "http://localhost/v1")
        base = url.path.rstrip("/").removesuffix("/chat/completions")
        self._url = url._replace(path=f"{base}/chat/completions").geturl()
        self._listing = url._replace(path=f"{base}/models").geturl()
        self.address = url._replace(path=base, query="").geturl()
        direct = url.hostname in ("localhost", "127.0.0.1", "::1") or urllib.request.proxy_bypass(url.netloc)
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        if self._key and "api-version=" in url.query:
            # Azure's deployments take a key under this name.
            headers["api-key"] = self._key
        self.session = aiohttp.ClientSession(
            connector=connector or aiohttp.TCPConnector(limit=0),
            headers=headers,
            timeout=aiohttp.ClientTimeout(total=model.timeout or timeout, sock_connect=30),
            cookie_jar=aiohttp.DummyCookieJar(),
            proxy=None if direct else urllib.request.getproxies().get(url.scheme),
        )
        self._answers_as: str | None = None

    async def attempt(self, request: Request, values: dict[str, Any]) -> list[Reply] | Failure:
        messages = [wire.message(turn, [*map(self._image, turn.pictures)]) for turn in request.messages]
        payload = {"model": self._id, "messages": messages, **values}
        if "top_logprobs" in values:
            payload["logprobs"] = True
        if request.template_options:
            payload["chat_template_kwargs"] = request.template_options
        data = aiohttp.BytesPayload(msgspec.json.encode(payload), content_type="application/json")
        try:
            async with self.session.post(self._url, data=data, allow_redirects=False) as response:
                body = await response.read()
        except (aiohttp.ClientError, TimeoutError) as error:
            unreachable = isinstance(error, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError)
            message = (str(error) or "timed out").replace(self._url, "the server")
            return Failure(NO_CONNECTION if unreachable else NO_RESPONSE, redacted(message, self._key))
        if response.status != 200 or not (completion := wire.completion(body)):
            wait = seconds(response.headers.get("Retry-After"))
            return Failure(response.status, redacted(wire.complaint(body), self._key), wait)
        replies = wire.replies(completion)
        self._answers_as = completion.model
        self.prompt_tokens += replies[0].prompt_tokens or 0
        self.cached_tokens += completion.cached_tokens
        return replies

    def _image(self, picture: Picture) -> Any:
        return wire.inline(picture)

    async def listed(self) -> list[dict[str, Any]]:
        """Many servers have no list of models, or one of another shape."""
        with suppress(aiohttp.ClientError, TimeoutError, ValueError, LookupError, TypeError):
            limit = aiohttp.ClientTimeout(total=20)
            async with self.session.get(self._listing, allow_redirects=False, timeout=limit) as response:
                return [entry for entry in (await response.json())["data"] if entry["id"]]
        return []

    async def describe(self) -> dict[str, Any]:
        facts, listed = {"name": self._answers_as}, await self.listed()
        with suppress(ValueError, AttributeError):
            (entry,) = listed if len(listed) == 1 else [each for each in listed if each["id"] == self._id]
            facts |= {"weights": entry.get("root"), "parameters": (entry.get("meta") or {}).get("n_params")}
        # A folder of weights may move.
        return {name: PurePosixPath(str(value)).name for name, value in facts.items() if value}

    async def close(self) -> None:
        await self.session.close()
