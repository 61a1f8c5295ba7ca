"""The transport to a vendor with a protocol of its own, through Inspect AI's model layer and the vendor's SDK."""

import asyncio
import json
import logging
import os
import re
from typing import Any

from inspect_ai import model as inspect

from holdfast.config.schema import Model
from holdfast.errors import HoldfastError
from holdfast.inference.chat import TIMEOUT
from holdfast.inference.keys import api_key
from holdfast.inference.messages import Message, Reply, Request
from holdfast.inference.transport import NO_CONNECTION, NO_RESPONSE, Failure, Transport, redacted, seconds

# Each vendor is asked through its plain chat interface. The policy does the retrying, where an SDK's can be turned off.
_CLIENT_OPTIONS: dict[str, dict[str, Any]] = {
    "anthropic": {"max_retries": 0},
    "openai": {"max_retries": 0, "responses_api": False},
    "azureai": {"emulate_tools": False},
    "mistral": {"conversation_api": False},
}
_UNUSED = ("n", "top_logprobs")
# The names under which a value may appear in a vendor's request.
_SENT_AS = {"temperature": "temperature", "top_p": "top_?p", "top_k": "top_?k", "seed": "(?:random_)?seed"}


class ProviderTransport(Transport):
    def __init__(self, model: Model) -> None:
        self.address, self._key, self._timeout = str(model.provider), api_key(model), model.timeout or TIMEOUT
        self._answers_as: str | None = None
        os.environ.setdefault("AWS_MAX_ATTEMPTS", "1")
        # Its warnings are about its own command line. What it leaves out of a request is recorded in `sent`.
        logging.getLogger("inspect_ai").setLevel(logging.ERROR)
        options = _CLIENT_OPTIONS.get(self.address.partition("/")[0], {})
        try:
            name = f"{model.provider}/{model.id}"
            found = inspect.get_model(
                name, base_url=model.endpoint, api_key=self._key or None, memoize=False, **options
            )
        except Exception as error:
            message = re.sub(r"\[/?(?:bold|blue)[a-z ]*\]", "", str(error))
            raise HoldfastError(f"{model.provider} cannot be used: {redacted(message, self._key)}") from None
        self._api = found.api

    async def attempt(self, request: Request, values: dict[str, Any]) -> list[Reply] | Failure:
        """Always one sample: few vendors give more."""
        settings = {name.replace("_completion", ""): value for name, value in values.items() if name not in _UNUSED}
        messages = [_message(turn) for turn in request.messages]
        try:
            async with asyncio.timeout(self._timeout):
                result = await self._api.generate(messages, [], "none", inspect.GenerateConfig(**settings))
        except Exception as error:
            # Each SDK has its own family of errors.
            return self._failure(error)
        output, call = result if isinstance(result, tuple) else (result, None)
        if isinstance(output, Exception):
            return self._failure(output)
        if output.usage is None and output.choices and output.stop_reason in ("model_length", "content_filter"):
            # Inspect puts an error's text, or an apology of its own, where the reply would be.
            label = "context length exceeded" if output.stop_reason == "model_length" else "blocked"
            return Failure(400, redacted(f"{label}: {output.error or output.completion}", self._key))
        if not output.choices or output.error:
            return Failure(200, redacted(output.error or "the response holds no reply", self._key))
        self._answers_as = output.model
        reply = _reply(output)
        self.prompt_tokens += reply.prompt_tokens or 0
        self.cached_tokens += (output.usage and output.usage.input_tokens_cache_read) or 0
        if call and (dropped := _left_out(values, call.request)):
            reply.sent = {name: value for name, value in values.items() if name not in dropped}
        return [reply]

    def _failure(self, error: BaseException) -> Failure:
        message = redacted(str(error) or type(error).__name__, self._key)
        cause: Any = error
        while cause:
            response = getattr(cause, "response", None)
            if isinstance(response, dict) and (metadata := response.get("ResponseMetadata")):
                return Failure(metadata["HTTPStatusCode"], message, seconds(metadata["HTTPHeaders"].get("retry-after")))
            if isinstance(status := getattr(cause, "status_code", None) or getattr(cause, "code", None), int):
                headers = getattr(response, "headers", None) or getattr(cause, "headers", None) or {}
                return Failure(status, message, seconds(headers.get("retry-after")))
            cause = cause.__cause__
        return Failure(NO_RESPONSE if isinstance(error, TimeoutError) else NO_CONNECTION, message)

    async def describe(self) -> dict[str, Any]:
        return {"name": self._answers_as} if self._answers_as else {}

    async def close(self) -> None:
        await self._api.aclose()


def _message(turn: Message) -> inspect.ChatMessage:
    if turn.role == "system":
        return inspect.ChatMessageSystem(content=turn.text)
    if turn.role == "assistant":
        return inspect.ChatMessageAssistant(content=turn.text)
    parts: list[inspect.Content] = [inspect.ContentImage(image=each.data_address()) for each in turn.pictures]
    return inspect.ChatMessageUser(content=[*parts, inspect.ContentText(text=turn.text)] if parts else turn.text)


def _reply(output: inspect.ModelOutput) -> Reply:
    content, usage = output.message.content, output.usage
    parts = [inspect.ContentText(text=content)] if isinstance(content, str) else content
    text = "".join(part.text for part in parts if isinstance(part, inspect.ContentText))
    thoughts = [part for part in parts if isinstance(part, inspect.ContentReasoning)]
    trace = "".join(part.summary or "" if part.redacted else part.reasoning for part in thoughts)
    reply = Reply(_encodable(text), output.stop_reason, trace=_encodable(trace))
    if usage:
        cached = (usage.input_tokens_cache_read or 0) + (usage.input_tokens_cache_write or 0)
        reply.prompt_tokens, reply.completion_tokens = usage.input_tokens + cached, usage.output_tokens
    return reply


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _left_out(values: dict[str, Any], request: dict[str, Any]) -> list[str]:
    """For some models, Inspect drops sampling values on its own."""
    text = json.dumps(request, default=str)
    return [name for name, key in _SENT_AS.items() if name in values and not re.search(rf'(?i)"{key}": -?\d', text)]
