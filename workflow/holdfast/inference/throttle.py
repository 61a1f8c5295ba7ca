"""Limits how many requests are under way, and lowers the limit while a server struggles."""

import asyncio
import time
from collections import deque

# One wave of failures is one sign of trouble.
_SECONDS_BETWEEN_CUTS = 0.5
_GROWTH = 0.25


class Throttle:
    def __init__(self, most: int) -> None:
        self._most = most
        self._limit = float(most)
        self._under_way = 0
        self._waiting: deque[asyncio.Future[None]] = deque()
        self._next_cut = 0.0

    @property
    def limit(self) -> int:
        return int(self._limit)

    async def __aenter__(self) -> None:
        if self._under_way < self.limit and not self._waiting:
            self._under_way += 1
        else:
            self._waiting.append(asyncio.get_running_loop().create_future())
            await self._waiting[-1]

    async def __aexit__(self, *_: object) -> None:
        self._under_way -= 1
        while self._waiting and self._under_way < self.limit:
            if not (turn := self._waiting.popleft()).cancelled():
                self._under_way += 1
                turn.set_result(None)

    def succeeded(self) -> None:
        self._limit = min(self._most, self._limit + _GROWTH)

    def struggled(self) -> None:
        if (now := time.monotonic()) >= self._next_cut:
            self._limit, self._next_cut = max(1, self._limit / 2), now + _SECONDS_BETWEEN_CUTS
