"""Answers a request from the store if it can, and otherwise from the model, which starts on the first miss."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence

from holdfast.files import digest
from holdfast.inference.client import Client
from holdfast.inference.messages import Reply, Request
from holdfast.inference.store import ReplyStore

DEFAULT_CONCURRENCY = 64
MAX_CONCURRENCY = 2048

# Gives a client, and how many tokens the engine's cache holds if that is known.
Connect = Callable[[], Awaitable[tuple[Client, int | None]]]


class Asker:
    def __init__(self, store: ReplyStore, connect: Connect, seed: int, concurrency: int | None) -> None:
        self._store, self._connect, self._seed, self._fixed = store, connect, seed, concurrency
        self._connection: asyncio.Future[Client] | None = None
        self._capacity: int | None = None
        self._failure: Exception | None = None
        self._slots = asyncio.Semaphore(self.concurrency)
        self._room = asyncio.Event()
        self._waiting = self._tokens = self.fresh = self.stored = 0

    @property
    def concurrency(self) -> int:
        """How many replies to have under way: as many as the engine's cache holds at their mean length so far."""
        if self._fixed or not self._capacity:
            return self._fixed or DEFAULT_CONCURRENCY
        mean_tokens = (self._tokens + 16 * 1024) / (self.fresh + 16)
        return max(8, min(MAX_CONCURRENCY, int(self._capacity / mean_tokens)))

    async def room(self) -> None:
        """Wait until the engine could use another item. Those under way go first, while they are in its cache."""
        while self._waiting >= self.concurrency:
            self._room.clear()
            await self._room.wait()

    async def ask(self, request: Request, replicates: Sequence[str]) -> list[Reply]:
        """One independent sample for each replicate."""
        turns = [(turn.role, turn.text, [picture.name for picture in turn.pictures]) for turn in request.messages]
        content = digest(self._seed, request.sampling, request.template_options, turns)
        keys = [digest(content, replicate) for replicate in replicates]
        replies = [self._store.get(key) for key in keys]
        missing = [key for key, reply in zip(keys, replies, strict=True) if reply is None]
        self.stored += len(keys) - len(missing)
        if missing:
            self._waiting += len(missing)
            await self._fetch(request, missing)
            self._waiting -= len(missing)
            self._room.set()
            replies = [reply or self._store.get(key) for key, reply in zip(keys, replies, strict=True)]
        return [reply for reply in replies if reply]

    async def _fetch(self, request: Request, keys: list[str]) -> None:
        self._connection = self._connection or asyncio.ensure_future(self._start())
        client = await self._connection
        async with self._slots:
            # Once the job is failing, as on a full disk, a further reply would be paid for and lost.
            if self._failure:
                raise self._failure
            try:
                replies = await client.complete(request, len(keys), seed=int(keys[0][:8], 16) >> 1)
                self._store.put(keys[: len(replies)], replies)
            except Exception as error:
                self._failure = error
                raise
        self.fresh += len(replies)
        self._tokens += sum((reply.prompt_tokens or 0) + (reply.completion_tokens or 0) for reply in replies)
        if rest := keys[len(replies) :]:
            await asyncio.gather(*(self._fetch(request, [key]) for key in rest))

    async def _start(self) -> Client:
        client, self._capacity = await self._connect()
        if self._capacity and not self._fixed:
            # Our own engine queues what it cannot hold, so `room` alone paces it.
            self._slots = asyncio.Semaphore(2 * MAX_CONCURRENCY)
            self._room.set()
        return client
