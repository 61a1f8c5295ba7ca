"""The OpenAI chat-completions format: requests out, replies and errors in."""

import base64
import re
from functools import lru_cache
from typing import Any

import msgspec

from holdfast.inference.messages import Message, Picture, Reply


class _Content(msgspec.Struct):
    content: str | None = None
    refusal: str | None = None
    reasoning: str | None = None
    reasoning_content: str | None = None


class _Choice(msgspec.Struct):
    message: _Content
    finish_reason: str | None = None
    token_ids: list[int] | None = None


class _Cached(msgspec.Struct):
    cached_tokens: int | None = None


class _Usage(msgspec.Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    prompt_tokens_details: _Cached | None = None


class _Completion(msgspec.Struct):
    choices: list[_Choice]
    usage: _Usage | None = None


_read_completion = msgspec.json.Decoder(_Completion).decode
OUTGROWN = re.compile(r"(?i)context[ _](?:length|size|window)|maximum model length|prompt is too long")
NO_QUOTA = re.compile(r"(?i)insufficient[_ ](?:quota|credit|balance|funds)|exceeded your current quota|credit balance")


@lru_cache(maxsize=128)
def inline(picture: Picture) -> msgspec.Raw:
    """The image itself, encoded once for all the requests that carry it."""
    kind = "png" if picture.name.endswith(".png") else "jpeg"
    data = base64.b64encode(picture.path.read_bytes())
    return msgspec.Raw(b'{"type":"image_url","image_url":{"url":"data:image/%b;base64,%b"}}' % (kind.encode(), data))


def by_file(picture: Picture) -> dict[str, Any]:
    return {"type": "image_url", "image_url": {"url": picture.path.resolve().as_uri()}, "uuid": picture.name}


def by_name(picture: Picture) -> dict[str, Any]:
    """For a vLLM that has the image in its cache. Given an address, it would decode the file again."""
    return {"type": "image_url", "image_url": None, "uuid": picture.name}


def message(turn: Message, images: list[Any]) -> dict[str, Any]:
    return {
        "role": turn.role,
        "content": [*images, {"type": "text", "text": turn.text}] if images else turn.text,
    }


def replies(body: bytes, sent: dict[str, Any] | None) -> tuple[list[Reply], int]:
    """The replies in a response, and the prompt tokens that came from cache. None, if the request failed."""
    try:
        completion = _read_completion(body)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return [], 0
    if any(choice.finish_reason in ("abort", "error") for choice in completion.choices):
        return [], 0
    usage = completion.usage or _Usage()
    found = [
        Reply(
            text=choice.message.content or choice.message.refusal or "",
            finish=choice.finish_reason or "stop",
            prompt_tokens=usage.prompt_tokens,
            completion_tokens=len(choice.token_ids) if choice.token_ids else None,
            trace=choice.message.reasoning or choice.message.reasoning_content or "",
            sent=sent,
        )
        for choice in completion.choices
    ]
    if usage.completion_tokens is not None and not all(reply.completion_tokens for reply in found):
        _share_out(usage.completion_tokens, found)
    return found, (usage.prompt_tokens_details and usage.prompt_tokens_details.cached_tokens) or 0


def _share_out(tokens: int, samples: list[Reply]) -> None:
    """Usage covers all of a request's samples. Divide it by length, keeping the total."""
    lengths = [len(reply.text) + len(reply.trace) + 1 for reply in samples]
    for i, reply in enumerate(samples):
        reply.completion_tokens = round(tokens * lengths[i] / sum(lengths[i:]))
        tokens -= reply.completion_tokens


def complaint(body: bytes) -> str:
    """What an error response says, whichever of the usual shapes it has."""
    try:
        parsed = msgspec.json.decode(body)
        error = parsed.get("error", parsed)
        parts = [
            error["message"],
            *(f"({error[key]})" for key in ("code", "param") if isinstance(error.get(key), str)),
        ]
        return " ".join(parts)
    except (ValueError, AttributeError, KeyError, TypeError):
        return body.decode(errors="replace")
