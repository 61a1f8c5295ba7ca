"""The OpenAI chat-completions format: requests out, replies and errors in."""

import json
import math
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import zip_longest
from typing import Any

import msgspec

from holdfast.inference.messages import STOP, Message, Picture, Reply


class _Content(msgspec.Struct):
    content: str | list[Any] | None = None
    refusal: str | None = None
    reasoning: Any = None
    reasoning_content: Any = None


class _Token(msgspec.Struct):
    token: str
    logprob: float | None = None
    top_logprobs: "list[_Token] | None" = None


class _Logprobs(msgspec.Struct):
    content: list[_Token] | None = None


class _Choice(msgspec.Struct):
    message: _Content | None = None
    finish_reason: str | None = None
    token_ids: list[int] | None = None
    logprobs: _Logprobs | None = None
    error: Any = None


class _Cached(msgspec.Struct):
    cached_tokens: int | None = None


class _Usage(msgspec.Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    prompt_tokens_details: _Cached | None = None


class Completion(msgspec.Struct):
    choices: list[_Choice]
    usage: _Usage | None = None
    model: str | None = None

    @property
    def cached_tokens(self) -> int:
        details = self.usage and self.usage.prompt_tokens_details
        return (details and details.cached_tokens) or 0


_read_completion = msgspec.json.Decoder(Completion, strict=False).decode
_GOES_ON = re.compile(r"[ Ġ▁]?[a-z'’]")
_TRACE_CHUNKS = ("thinking", "reasoning", "redacted_thinking")


@lru_cache(maxsize=32)
def inline(picture: Picture) -> msgspec.Raw:
    """The image itself, encoded once for all the requests that carry it."""
    return msgspec.Raw(msgspec.json.encode({"type": "image_url", "image_url": {"url": picture.data_address()}}))


def message(turn: Message, images: list[Any]) -> dict[str, Any]:
    return {
        "role": turn.role,
        "content": [*images, {"type": "text", "text": turn.text}] if images else turn.text,
    }


def completion(body: bytes) -> Completion | None:
    """None, if the response holds no reply."""
    try:
        try:
            found = _read_completion(body)
        except (msgspec.DecodeError, UnicodeDecodeError):
            # A token can end in the middle of a character. That must not cost the reply.
            mended = json.dumps(json.loads(body.decode(errors="replace"), strict=False), ensure_ascii=False)
            found = _read_completion(mended.encode(errors="replace"))
    except (ValueError, msgspec.DecodeError):
        return None
    usable = all((choice.message or choice.finish_reason) and not choice.error for choice in found.choices)
    return found if found.choices and usable else None


def replies(found: Completion) -> list[Reply]:
    usage = found.usage or _Usage()
    samples = [_reply(choice, usage.prompt_tokens) for choice in found.choices]
    if usage.completion_tokens is not None and not all(reply.completion_tokens for reply in samples):
        share_out(usage.completion_tokens, samples)
    return samples


def _reply(choice: _Choice, prompt_tokens: int | None) -> Reply:
    said = choice.message or _Content()
    text, trace = said.content or said.refusal or "", _text_of(said.reasoning or said.reasoning_content)
    if isinstance(text, list):
        thoughts = [chunk for chunk in text if isinstance(chunk, dict) and chunk.get("type") in _TRACE_CHUNKS]
        text, trace = _text_of([chunk for chunk in text if chunk not in thoughts]), trace + _text_of(thoughts)
    tokens = len(choice.token_ids) if choice.token_ids else None
    chances = _chances(choice.logprobs.content) if choice.logprobs and choice.logprobs.content and not trace else None
    return Reply(text, choice.finish_reason or STOP, prompt_tokens, tokens, trace, chances=chances)


def _chances(tokens: list[_Token]) -> dict[str, dict[str, float]]:
    found: dict[str, dict[str, float]] = {}
    for token, following in zip_longest(tokens, tokens[1:]):
        # As in "A patient", "I think" and "Bleeding".
        is_word = following and _GOES_ON.match(following.token)
        if (answer := _as_answer(token.token)) and answer not in found and not is_word:
            found[answer] = {}
            for other in token.top_logprobs or ():
                if (name := _as_answer(other.token)) and other.logprob is not None:
                    found[answer][name] = round(found[answer].get(name, 0) + math.exp(other.logprob), 6)
    return found


def _as_answer(token: str) -> str | None:
    text = token.strip(" \n(*Ġ▁")
    return text if len(text) == 1 and "A" <= text <= "Z" else text.lower() if text.lower() in ("yes", "no") else None


def _text_of(content: Any) -> str:
    """Content is text, or chunks that hold text or further chunks."""
    if isinstance(content, list):
        return "".join(map(_text_of, content))
    if isinstance(content, dict):
        return _text_of([content.get(field) for field in ("text", "thinking", "reasoning", "summary", "refusal")])
    return content if isinstance(content, str) else ""


def share_out(tokens: int, samples: list[Reply]) -> None:
    """Usage covers all of a request's samples. Divide it by length, keeping the total."""
    lengths = [len(reply.text) + len(reply.trace) + 1 for reply in samples]
    for i, reply in enumerate(samples):
        reply.completion_tokens = round(tokens * lengths[i] / sum(lengths[i:]))
        tokens -= reply.completion_tokens


def complaint(body: bytes) -> str:
    """All that an error response says, however deeply a gateway has wrapped it."""
    text = body.decode(errors="replace")
    try:
        parsed = json.loads(text)
    except (ValueError, RecursionError):
        return text
    return " | ".join(dict.fromkeys(_strings(parsed))).encode(errors="replace").decode() or text


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str) and value:
        yield value
    elif isinstance(value, dict):
        # Some servers quote the request back, and a question's own words must not pick the label.
        yield from _strings([part for name, part in value.items() if name not in ("input", "flagged_input", "request")])
    elif isinstance(value, list):
        for member in value:
            yield from _strings(member)
