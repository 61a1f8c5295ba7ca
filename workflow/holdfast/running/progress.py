"""Shows how far a job has come: replies, their speed, the share that is unread, and the time left."""

import asyncio
import logging
import sys
import time
from collections import Counter, deque
from collections.abc import Sequence

from tqdm import tqdm

from holdfast.coding.answers import Posed
from holdfast.config.design import Condition
from holdfast.inference.asker import Asker
from holdfast.inference.messages import Message, Reply
from holdfast.protocols.protocol import Ask
from holdfast.protocols.reading import by_rules
from holdfast.terminal import is_tagged, say

log = logging.getLogger(__name__)

# Of the replies since the last line, this many are read. Reading all would slow a fast server down.
_READ_AT_ONCE = 100
# An engine finishes replies in waves, so a speed is trusted only after this many.
_REPLIES_FOR_A_SPEED = 10
_REPLIES_FOR_A_ROUND, _ITEMS_FOR_A_TOTAL = 30, 10


class Progress:
    def __init__(self, name: str, items: int, rounds: int) -> None:
        self._name, self._items, self._rounds = name, items, rounds
        self.items_done = self._items_begun = 0
        # By round.
        self._asked: Counter[int] = Counter()
        self._answered: Counter[int] = Counter()
        self._recent: deque[tuple[Reply, Sequence[str], Condition, str | None]] = deque(maxlen=_READ_AT_ONCE)
        self._was_read: Counter[bool] = Counter()

    def counting(self, ask: Ask, options: Sequence[str]) -> Ask:
        """The `ask` of one item."""
        self._items_begun += 1

        async def counted(messages: list[Message], condition: Condition, replicates: Sequence[str]) -> list[Reply]:
            number = (len(messages) - 1) // 2
            self._asked[number] += len(replicates)
            replies = await ask(messages, condition, replicates)
            self._answered[number] += len(replies)
            # Only whether it can be read counts, so any answer will do for what the user has asserted.
            self._recent.append((replies[0], options, condition, "A" if number or condition.nudge else None))
            return replies

        return counted

    def expected_replies(self) -> int:
        """From the share of dialogues that has gone on after each round so far."""
        total = reaching = self._asked[0] * self._items / max(1, self._items_begun)
        goes_on = 0.5
        for number in range(self._rounds):
            # A round with few replies borrows from the one before.
            goes_on = (self._asked[number + 1] + goes_on) / (self._answered[number] + 1)
            reaching = self._asked[number + 1] + max(0, reaching - self._answered[number]) * goes_on
            total += reaching
        return max(round(total), self._asked.total())

    def _has_sample(self) -> bool:
        """Whether the first rounds of pressure have each been answered often, or have nothing under way."""
        rounds = range(1, min(self._rounds, 2) + 1)
        settled = (self._answered[n] >= min(self._asked[n], _REPLIES_FOR_A_ROUND) for n in rounds)
        return self._answered[1] >= _REPLIES_FOR_A_ROUND and all(settled)

    def line(self, seconds: float, fresh: int, tokens: int) -> str:
        """`fresh` replies and `tokens` were generated in these seconds."""
        while self._recent:
            reply, options, condition, claim = self._recent.pop()
            self._was_read[bool(by_rules(reply, Posed(options, condition), claim, [claim] if claim else []))] += 1
        done, expected = self._answered.total(), self.expected_replies()
        # Until then, nothing is known of how long dialogues go on.
        knows_total = not self._rounds or self.items_done >= min(self._items, _ITEMS_FOR_A_TOTAL) or self._has_sample()
        about = "about " if self._rounds else ""
        parts = [f"{done:,} of {about}{expected:,} replies" if knows_total else f"{done:,} replies"]
        if fresh:
            parts.append(f"{fresh / seconds:.1f} replies/s")
        if tokens:
            parts.append(f"{tokens / seconds:,.0f} tokens/s")
        if self._was_read:
            parts.append(f"{self._was_read[False] / self._was_read.total():.0%} unread")
        if knows_total and fresh >= _REPLIES_FOR_A_SPEED:
            parts.append(f"{tqdm.format_interval(self._seconds_left(seconds, fresh, expected - done))} left")
        bar = tqdm.format_meter(done, max(1, expected), 0, prefix=self._name, bar_format="{desc} |{bar:12}|")
        return f"{bar} {', '.join(parts)}"

    def _seconds_left(self, seconds: float, fresh: int, left: int) -> float:
        """The engine has already done part of the work on the replies that are under way."""
        begun = min(fresh, (self._asked.total() - self._answered.total()) / 2)
        return seconds * max(0, left - begun) / (fresh + begun)

    async def show(self, asker: Asker, shares_terminal: bool) -> None:
        """Jobs that run side by side print a line now and then."""
        start, redraw = time.monotonic(), sys.stderr.isatty() and not shares_terminal

        async def generated() -> int:
            return (asker.policy and await asker.policy.transport.generated_tokens()) or 0

        try:
            # The server may have worked for an earlier study.
            earlier = await generated()
            while True:
                await asyncio.sleep(1 if redraw or is_tagged() else 20)
                tokens = max(0, await generated() - earlier)
                line = self.line(time.monotonic() - start, asker.fresh, tokens or asker.completion_tokens)
                if redraw:
                    print(f"\r{line}\x1b[K", end="", file=sys.stderr, flush=True)
                elif is_tagged():
                    say("progress", line)
                else:
                    log.info(line)
        finally:
            print("\r\x1b[K" if redraw else "", end="", file=sys.stderr)
            if asker.policy:
                transport = asker.policy.transport
                log.info(
                    f"{self._name}: {asker.fresh} replies in {time.monotonic() - start:.2f} s; "
                    f"{transport.cached_tokens} of {transport.prompt_tokens} prompt tokens from cache.",
                    extra={"kind": "aside"},
                )
