"""Keeps all the jobs of one run under `max_cost`. The most that a request could cost is set aside before it is sent."""

import asyncio
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psutil
from msgspec import Struct

from holdfast.config.schema import Price
from holdfast.errors import HoldfastError
from holdfast.files import locked, read_json, write_json
from holdfast.inference.messages import Reply, Request
from holdfast.inference.transport import NO_RESPONSE, Failure, Transport

# A token is at least a byte. These allow for the chat template, and for the dearest way of counting an image.
_TOKENS_A_TURN, _TOKENS_AN_IMAGE = 100, 40_000


class Budget(Struct):
    cap: float
    # The run's ledger, which its jobs share.
    file: str


class _Ledger(Struct):
    spent: float = 0
    # By process, the amounts for its requests in flight.
    set_aside: dict[int, list[float]] = {}


class Metered(Transport):
    def __init__(self, inner: Transport, price: Price, budget: Budget) -> None:
        self._inner, self._price, self._budget, self.address = inner, price, budget, inner.address
        self._queue = asyncio.Lock()

    async def attempt(self, request: Request, values: dict[str, Any]) -> list[Reply] | Failure:
        prompt = sum(
            len(m.text.encode()) + _TOKENS_A_TURN + _TOKENS_AN_IMAGE * len(m.pictures) for m in request.messages
        )
        longest = values.get("max_tokens") or values["max_completion_tokens"]
        most = cost = self._price.of(prompt, longest * values.get("n", 1))
        async with self._queue:
            while not self._set_aside(most):
                await asyncio.sleep(0.05)
        try:
            result = await self._inner.attempt(request, values)
            if not isinstance(result, Failure):
                # What the server does not count is taken to have cost the most.
                written = sum(
                    longest if reply.completion_tokens is None else reply.completion_tokens for reply in result
                )
                cost = self._price.of(result[0].prompt_tokens or prompt, written)
            elif result.status not in (200, NO_RESPONSE):
                cost = 0
            return result
        finally:
            self.prompt_tokens, self.cached_tokens = self._inner.prompt_tokens, self._inner.cached_tokens
            with self._ledger() as ledger:
                ledger.set_aside[os.getpid()].remove(most)
                ledger.spent += cost

    def _set_aside(self, amount: float) -> bool:
        """False while requests in flight may yet leave room for it."""
        with self._ledger() as ledger:
            for process in [process for process in ledger.set_aside if not psutil.pid_exists(process)]:
                ledger.spent += sum(ledger.set_aside.pop(process))
            fits = ledger.spent + sum(map(sum, ledger.set_aside.values())) + amount <= self._budget.cap
            if fits:
                ledger.set_aside.setdefault(os.getpid(), []).append(amount)
        if ledger.spent + amount > self._budget.cap:
            raise HoldfastError(
                f"stopped at max_cost: this run has spent {ledger.spent:,.4g} of {self._budget.cap:,.4g}, and the next "
                f"request could cost {amount:,.4g}. Run it again to spend up to as much again, or raise max_cost."
            )
        return fits

    @contextmanager
    def _ledger(self) -> Iterator[_Ledger]:
        file = Path(self._budget.file)
        with locked(file.with_suffix(".lock")):
            ledger = read_json(file, _Ledger) if file.exists() else _Ledger()
            yield ledger
            write_json(file, ledger)

    async def describe(self) -> dict[str, Any]:
        return await self._inner.describe()

    async def close(self) -> None:
        await self._inner.close()
