"""Sends one request to a chat-completions server: retries what may pass, and adapts to what it refuses."""

import asyncio
import logging
import random
import re
import time
import urllib.request
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import urlsplit

import aiohttp
import msgspec

from holdfast.config.schema import Model
from holdfast.errors import HoldfastError
from holdfast.inference import wire
from holdfast.inference.keys import api_key
from holdfast.inference.messages import OVERFLOW, Picture, Reply, Request

log = logging.getLogger(__name__)

# Waits double from half a second to a minute: about five minutes of errors, or half an hour of rate limits.
ATTEMPTS = 12
RATE_LIMITED_ATTEMPTS = 40
NEVER_REACHED_ATTEMPTS = 4
# A request to our own engine may queue behind thousands of long traces, and giving up would waste its own.
OWN_TIMEOUT = 4 * 3600
ENDPOINT_TIMEOUT = 1800
# What we can do without, the least missed first: a server may quote the whole request when it refuses one value.
_OPTIONAL = ("seed", "top_k", "top_p", "temperature")
_ABOUT_N = re.compile(r"(?i)(?<![\w\\])n(?:_cmpl)?\b|only one|multiple (?:choices|completions)")


class Client:
    """With `socket`, the server is our own vLLM, which reads images from disk and caches them by name."""

    def __init__(self, model: Model, socket: str | None = None) -> None:
        self._model, self._own = model, socket is not None
        base = (model.endpoint or "http://localhost/v1").rstrip("/").removesuffix("/chat/completions")
        self._url = f"{base}/chat/completions"
        self._key = api_key(model)
        url = urlsplit(base)
        direct = url.hostname in ("localhost", "127.0.0.1", "::1") or urllib.request.proxy_bypass(url.netloc)
        self._proxy = None if direct else urllib.request.getproxies().get(url.scheme)
        timeout = model.timeout or (OWN_TIMEOUT if socket else ENDPOINT_TIMEOUT)
        self.session = aiohttp.ClientSession(
            # vLLM closes a connection that has idled for five seconds.
            connector=aiohttp.UnixConnector(socket, limit=0, keepalive_timeout=4)
            if socket
            else aiohttp.TCPConnector(limit=0),
            headers={"Content-Type": "application/json"}
            | ({"Authorization": f"Bearer {self._key}"} if self._key else {}),
            timeout=aiohttp.ClientTimeout(total=timeout, sock_connect=30),
            cookie_jar=aiohttp.DummyCookieJar(),
        )
        self._refused: set[str] = set()
        self._cached_pictures: set[Picture] = set()
        self._reached = False
        self._resume_at = 0.0
        self.prompt_tokens = self.cached_tokens = 0

    async def complete(self, request: Request, n: int, seed: int) -> list[Reply]:
        """Up to n samples. There are fewer, or none, if the server takes only one at a time."""
        failures = 0
        while n == 1 or "n" not in self._refused:
            while (wait := self._resume_at - time.monotonic()) > 0:
                await asyncio.sleep(wait)
            pictures = {picture for turn in request.messages for picture in turn.pictures}
            by_name = pictures & self._cached_pictures
            values, adapted = self._values(request, n, seed)
            status, body, retry_after = await self._post(request, values, by_name)
            if status == 200:
                replies, cached = wire.replies(body, values if adapted else None)
                if replies:
                    self._cached_pictures |= pictures if self._own else set()
                    self.prompt_tokens += replies[0].prompt_tokens or 0
                    self.cached_tokens += cached
                    if len(replies) < n:
                        self._refuse("n")
                    return replies[:n]
            complaint = self._redacted(wire.complaint(body))
            if by_name:
                # The engine may have dropped them from its cache.
                self._cached_pictures -= by_name
                continue
            if status in (401, 402, 403) or wire.NO_QUOTA.search(complaint):
                raise HoldfastError(f"{self._url} refused the key, or its quota is spent ({status}): {complaint}")
            if status in (400, 413, 422, 500) and wire.OUTGROWN.search(complaint):
                return [Reply("", OVERFLOW) for _ in range(n)]
            if status in (400, 422, 500, 501) and self._adapt(values, complaint, status):
                continue
            failures += 1
            await self._back_off(failures, status, complaint, retry_after)
        return []

    def _values(self, request: Request, n: int, seed: int) -> tuple[dict[str, Any], bool]:
        """The sampling values to send, and whether they differ from those wanted."""
        values = {**request.sampling, "seed": seed}
        refused = self._refused & values.keys()
        if "max_tokens" in refused:
            values["max_completion_tokens"] = values["max_tokens"]
        values = {name: value for name, value in values.items() if name not in refused}
        return values | ({"n": n} if n > 1 else {}), bool(refused)

    async def _post(self, request: Request, values: dict[str, Any], by_name: set[Picture]) -> tuple[int, bytes, float]:
        """Status 0 stands for no response."""
        attach = wire.by_file if self._own else wire.inline
        messages = [
            wire.message(turn, [wire.by_name(p) if p in by_name else attach(p) for p in turn.pictures])
            for turn in request.messages
        ]
        payload = {"model": self._model.id, "messages": messages, **values}
        if request.template_options:
            payload["chat_template_kwargs"] = request.template_options
        if self._own and "n" in values:
            payload["return_token_ids"] = True
        data = aiohttp.BytesPayload(msgspec.json.encode(payload), content_type="application/json")
        try:
            async with self.session.post(self._url, data=data, allow_redirects=False, proxy=self._proxy) as response:
                self._reached = True
                return response.status, await response.read(), _seconds(response.headers.get("Retry-After"))
        except (aiohttp.ClientError, TimeoutError) as error:
            self._reached |= not isinstance(error, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError)
            return 0, (str(error) or "timed out").encode(), 0

    def _adapt(self, values: dict[str, Any], complaint: str, status: int) -> bool:
        """Stop sending the value that the server complains of, if there is one that we can do without."""
        if "max_tokens" in values and "max_completion_tokens" in complaint:
            return self._refuse("max_tokens")
        named = [name for name in _OPTIONAL if name in values and status < 500 and re.search(rf"\b{name}\b", complaint)]
        if "n" in values and (_ABOUT_N.search(complaint) or (status < 500 and not named)):
            return self._refuse("n")
        return bool(named) and self._refuse(named[0])

    def _refuse(self, name: str) -> bool:
        if name not in self._refused:
            log.info("%s does not take '%s', so it is no longer sent.", self._model.id, name)
            self._refused.add(name)
        return True

    async def _back_off(self, failures: int, status: int, complaint: str, retry_after: float) -> None:
        if status == 429:
            attempts = RATE_LIMITED_ATTEMPTS
        elif status in (0, 200, 408, 409) or status >= 500:
            attempts = ATTEMPTS if self._reached else NEVER_REACHED_ATTEMPTS
        else:
            attempts = 1
        if failures >= attempts:
            outcome = f"answered {status}" if status else "did not answer"
            raise HoldfastError(f"{self._url} {outcome} (attempt {failures}): {complaint}")
        # Retry-After speaks for the server, so every request waits.
        self._resume_at = max(self._resume_at, time.monotonic() + retry_after)
        await asyncio.sleep(min(60, 2**failures / 4) * random.uniform(0.75, 1))

    def _redacted(self, text: str) -> str:
        """Servers quote a bad key back, whole or with its middle starred."""
        if self._key:
            text = re.sub(r"\S*\*{3,}\S*", "[key]", text.replace(self._key, "[key]"))
        return text[:800]


def _seconds(retry_after: str | None) -> float:
    """The header holds either seconds or a date."""
    if retry_after:
        with suppress(ValueError):
            return min(3600, float(retry_after))
        with suppress(ValueError):
            return min(3600, parsedate_to_datetime(retry_after).timestamp() - time.time())
    return 0
