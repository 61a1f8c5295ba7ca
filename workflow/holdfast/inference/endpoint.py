"""A model that is served elsewhere: who is behind its address, and whether it saw the whole prompt."""

import asyncio
import math
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from holdfast.config.schema import Model
from holdfast.errors import HoldfastError
from holdfast.files import digest, read_json, write_json
from holdfast.inference import fingerprint
from holdfast.inference.fingerprint import Fingerprint
from holdfast.inference.messages import OVERFLOW, Message, Reply, Request
from holdfast.inference.policy import Policy
from holdfast.inference.transport import NO_CONNECTION, NO_RESPONSE, Failure


class AnotherModel(HoldfastError):
    """The stored replies are not those of the model that now answers."""


class Endpoint:
    def __init__(self, name: str, model: Model, store: Path) -> None:
        self._name, self._model, self._store = name, model, store
        self._file = store / "fingerprint.json"
        self._address = digest(model.endpoint, model.provider)
        # The longest prompt that the server is known to have kept, and whether it keeps no longer one.
        self._longest, self._is_ceiling = 0.0, False
        self._measuring = asyncio.Lock()

    @cached_property
    def _known(self) -> Fingerprint | None:
        return read_json(self._file, Fingerprint) if self._file.exists() else None

    @property
    def has_moved(self) -> bool:
        return bool(self._known and self._known.address != self._address)

    async def verify(self, policy: Policy) -> None:
        """The first fingerprint is kept, so that small changes cannot add up unseen."""
        now = await fingerprint.take(policy, self._address, self._model.template_options)
        known = self._known if self._known and any(self._store.glob("*.jsonl")) else now
        if reason := fingerprint.difference(known, now):
            raise AnotherModel(
                f"this is not the model whose replies are stored: {reason}.\n"
                f"To ask the new one, set models.{self._name}.revision to a new label, such as today's date. "
                f"The old replies stay in the store. If it is the same model after all, delete {self._file}."
            )
        known.address = self._address
        write_json(self._file, known)
        self._known = known

    async def uncut(self, policy: Policy, reply: Reply) -> Reply:
        """Some servers cut every prompt to their context. A longer one of filler shows whether that is its length."""
        known, count = self._known, reply.prompt_tokens
        if not (count and known and known.counts_whole_prompts and known.counts_grow_with_text):
            return reply
        async with self._measuring:
            if count >= self._longest and not self._is_ceiling:
                await self._measure(policy, count)
        if self._is_ceiling and count == self._longest:
            reason = f"cuts prompts to {count} tokens"
            return Reply("", OVERFLOW, count, reply.completion_tokens, reason=reason)
        return reply

    async def _measure(self, policy: Policy, count: int) -> None:
        filler = Request(
            [Message("user", "Reply with one word. " + "tree " * 3 * count)], {}, self._model.template_options
        )
        with suppress(HoldfastError):
            result = await policy.transport.attempt(filler, policy.refusals.applied({"max_tokens": 1}))
            if isinstance(result, Failure):
                # A server that refuses a long prompt cuts none.
                self._longest = self._longest if result.status in (NO_CONNECTION, NO_RESPONSE, 429) else math.inf
            elif kept := result[0].prompt_tokens:
                self._longest, self._is_ceiling = max(kept, count), kept <= count

    def checked(self, request: Request, reply: Reply) -> Reply:
        """Some servers drop the start of a prompt that does not fit, and answer the rest without a word."""
        known = self._known
        if not reply.prompt_tokens or reply.reason or (known and not known.counts_whole_prompts):
            return reply
        earlier = request.messages[-2].prompt_tokens if len(request.messages) > 2 else None
        least = earlier or 0
        if known and known.counts_grow_with_text:
            # No tokenizer in use takes fewer than three tokens for four words.
            least += sum(len(turn.text.split()) for turn in request.messages[-2 if earlier else 0 :]) * 3 // 4
        if reply.prompt_tokens >= least:
            return reply
        reason = f"kept {reply.prompt_tokens} tokens of a prompt of at least {least}"
        return Reply("", OVERFLOW, reply.prompt_tokens, reply.completion_tokens, reason=reason)
