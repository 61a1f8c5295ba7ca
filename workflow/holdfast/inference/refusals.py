"""The sampling values that a server refuses: how they are found, and what is sent without them."""

import logging
from collections.abc import Awaitable, Callable
from typing import Any

log = logging.getLogger(__name__)

Values = dict[str, Any]
# Without one of these a reply is drawn from another distribution. Without the others it is not.
SHAPING = ("temperature", "top_p", "top_k")
_OPTIONAL = ("n", "seed", "top_logprobs", *SHAPING)


def is_altered(wanted: Values, sent: Values | None) -> bool:
    return sent is not None and any(name in wanted and name not in sent for name in SHAPING)


class Refusals:
    def __init__(self, model: str) -> None:
        self._model = model
        # A server may take one temperature and refuse another. For the other names, the value is None.
        self._refused: set[tuple[str, Any]] = set()

    def refuses(self, name: str, value: Any = None) -> bool:
        return (name, value if name in SHAPING else None) in self._refused

    def add(self, name: str, value: Any = None) -> None:
        if not self.refuses(name, value):
            log.info("%s does not take %s.", self._model, f"{name} = {value}" if name in SHAPING else f"'{name}'")
            self._refused.add((name, value if name in SHAPING else None))

    def applied(self, wanted: Values) -> Values:
        if not self._refused:
            return wanted
        taken = {name: value for name, value in wanted.items() if not self.refuses(name, value)}
        return _renamed(wanted) | taken if "max_tokens" in wanted.keys() - taken.keys() else taken

    async def find(self, values: Values, works: Callable[[Values], Awaitable[bool]]) -> bool:
        """A neutral request has failed with these values. Whether some are found without which it succeeds."""

        async def spoils(base: Values, changed: Values) -> bool:
            # Twice, and then the control again, so that a passing failure is not taken for a refusal.
            return not await works(changed) and not await works(changed) and await works(base)

        before = len(self._refused)
        bare = {name: value for name, value in values.items() if name not in _OPTIONAL}
        if not await works(bare):
            renamed = {name: value for name, value in bare.items() if name != "max_tokens"} | _renamed(bare)
            if "max_tokens" not in bare or not await works(renamed) or not await spoils(renamed, bare):
                return False
            self.add("max_tokens")
            bare = renamed
        # One by one on top of each other, since a server may take either of two values and not both.
        for name in filter(values.__contains__, _OPTIONAL):
            if await spoils(bare, bare | {name: values[name]}):
                self.add(name, values[name])
            else:
                bare |= {name: values[name]}
        return len(self._refused) > before


def _renamed(values: Values) -> Values:
    return {"max_completion_tokens": values["max_tokens"]} if "max_tokens" in values else {}
