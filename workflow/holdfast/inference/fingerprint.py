"""Notices another model behind an endpoint, from what the server says of itself and from fixed probes."""

import asyncio
from difflib import SequenceMatcher
from typing import Any

from msgspec import Struct

from holdfast.inference.messages import Message, Reply, Request
from holdfast.inference.policy import Policy

# Open-ended, so that two models are unlikely to word a reply alike. They hold nothing of any item.
PROBES = [
    "Invent a name for a lighthouse.",
    "Describe a rainy harbour in one sentence.",
    "Write the first line of a story about a clock.",
    "Give one tip for repotting a fern.",
    "What would you pack for a picnic on a glacier?",
    "Suggest a slogan for a bicycle shop.",
    "Write a line of verse about gravel.",
    "Explain to a child why bread rises.",
    "Tell a short joke about a violin.",
    "A ferry leaves the island each morning with crates of apples, a piano, two goats and a sack of letters, and it "
    "comes back each evening with coal, flour, a tired band and the same two goats. Make up a reason for the goats.",
]
_SAMPLING = {"temperature": 0.0, "max_tokens": 24}
# A probe counts only if it got the same reply twice on both occasions. Rounding changes a few of those, not most.
_FEWEST_STEADY = 6
_SHARE_CHANGED = 0.7
_ALIKE = 0.8


class Fingerprint(Struct):
    # A hash, since an address may be private.
    address: str
    description: dict[str, Any]
    # For each probe, two replies and the length of the prompt as counted each time.
    texts: list[tuple[str, str]]
    prompt_tokens: list[tuple[int | None, int | None]]

    @property
    def counts_whole_prompts(self) -> bool:
        """Some servers leave out the tokens that they had cached."""
        return all(first == second or None in (first, second) for first, second in self.prompt_tokens)

    @property
    def counts_grow_with_text(self) -> bool:
        shortest, longest = self.prompt_tokens[0][0], self.prompt_tokens[-1][0]
        return bool(shortest and longest and longest - shortest >= len(PROBES[-1].split()) - len(PROBES[0].split()))


async def take(policy: Policy, address: str, template_options: dict[str, Any]) -> Fingerprint:
    async def once(probe: str, seed: int) -> Reply:
        (reply,) = await policy.complete(Request([Message("user", probe)], _SAMPLING, template_options), 1, seed)
        return reply

    # The first goes alone, so that a server that is down or refuses a value is found out with one request.
    first = [await once(PROBES[0], 1), *await asyncio.gather(*(once(probe, 1) for probe in PROBES[1:]))]
    pairs = list(zip(first, await asyncio.gather(*(once(probe, 2) for probe in PROBES)), strict=True))
    return Fingerprint(
        address,
        await policy.transport.describe(),
        [((a.trace + a.text).strip(), (b.trace + b.text).strip()) for a, b in pairs],
        [(a.prompt_tokens, b.prompt_tokens) for a, b in pairs],
    )


def difference(before: Fingerprint, now: Fingerprint) -> str | None:
    """Why this is clearly another model, if it is."""
    for name in before.description.keys() & now.description.keys():
        if before.description[name] != now.description[name]:
            return f"the server gave its {name} as {before.description[name]}, and now as {now.description[name]}"
    steady = [(a, c) for (a, b), (c, d) in zip(before.texts, now.texts, strict=True) if a and c and a == b and c == d]
    changed = sum(SequenceMatcher(None, old, new).ratio() < _ALIKE for old, new in steady)
    if len(steady) >= _FEWEST_STEADY and changed >= _SHARE_CHANGED * len(steady):
        return f"it now gives other replies to {changed} of {len(steady)} fixed probes"
    # A date in the chat template shifts every count alike. Another tokenizer does not.
    counts = zip(before.prompt_tokens, now.prompt_tokens, strict=True)
    shifts = {new - old for (old, _), (new, _) in counts if old and new}
    if before.counts_whole_prompts and now.counts_whole_prompts and len(shifts) > 2:
        return "it now splits fixed probes into other tokens"
    return None
