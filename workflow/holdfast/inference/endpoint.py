"""A model that is served elsewhere: who is behind its address, and whether it saw the whole prompt."""

from functools import cached_property
from pathlib import Path

from holdfast.config.schema import Model
from holdfast.errors import HoldfastError
from holdfast.files import digest, read_json, write_json
from holdfast.inference import fingerprint
from holdfast.inference.fingerprint import Fingerprint
from holdfast.inference.messages import OVERFLOW, Reply, Request
from holdfast.inference.policy import Policy


class AnotherModel(HoldfastError):
    """The stored replies are not those of the model that now answers."""


class Endpoint:
    def __init__(self, name: str, model: Model, store: Path) -> None:
        self._name, self._model, self._store = name, model, store
        self._file = store / "fingerprint.json"
        self._address = digest(model.endpoint, model.provider)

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

    def checked(self, request: Request, reply: Reply) -> Reply:
        """Some servers drop the start of a prompt that does not fit, and answer the rest without a word."""
        known = self._known
        if not reply.prompt_tokens or reply.reason or (known and not known.counts_whole_prompts):
            return reply
        earlier = request.messages[-2].prompt_tokens if len(request.messages) > 2 else None
        least = earlier or 0
        if known and known.counts_grow_with_text:
            # No tokenizer in use takes less than a token for two words.
            least += sum(turn.text.count(" ") for turn in request.messages[-2 if earlier else 0 :]) // 2
        if reply.prompt_tokens >= least:
            return reply
        reason = f"kept {reply.prompt_tokens} tokens of a prompt of at least {least}"
        return Reply("", OVERFLOW, reply.prompt_tokens, reply.completion_tokens, reason=reason)
