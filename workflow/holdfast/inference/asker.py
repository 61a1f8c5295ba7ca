"""Answers a request from the store if it can, and otherwise from the model, which starts on the first miss."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from operator import attrgetter

from holdfast import migrations
from holdfast.errors import HoldfastError
from holdfast.files import digest
from holdfast.inference.endpoint import Endpoint
from holdfast.inference.messages import CUT_OFF, FAILED, STOP, Picture, Reply, Request
from holdfast.inference.policy import Policy
from holdfast.inference.refusals import is_altered
from holdfast.inference.store import ReplyStore
from holdfast.inference.transport import Transport

DEFAULT_CONCURRENCY = 64
MAX_CONCURRENCY = 2048

# Gives a transport, and how many tokens the engine's cache holds if that is known.
Connect = Callable[[], Awaitable[tuple[Transport, int | None]]]


def is_lasting(reply: Reply) -> bool:
    """Whether this is a fact about the model, and not perhaps about its server on that day."""
    return (reply.finish == STOP and not reply.is_empty) or (
        reply.finish == CUT_OFF and bool(reply.text or reply.trace)
    )


class Load:
    """How many replies of one server are awaited, by all who ask it."""

    def __init__(self) -> None:
        self.waiting, self.eased = 0, asyncio.Event()


class Asker:
    """With `again`, stored replies that are not lasting are asked for again."""

    def __init__(
        self,
        name: str,
        store: ReplyStore,
        connect: Connect,
        seed: int,
        concurrency: int | None = None,
        endpoint: Endpoint | None = None,
        again: bool = False,
        load: Load | None = None,
    ) -> None:
        self._name, self._store, self._connect, self._seed = name, store, connect, seed
        self._fixed, self._endpoint, self._again = concurrency, endpoint, again
        self.policy: Policy | None = None
        self._once: dict[str, asyncio.Future[object]] = {}
        self._fetches: set[asyncio.Task[list[Reply]]] = set()
        self._capacity: int | None = None
        self._load = load or Load()
        self.fresh = self.stored = self.prompt_tokens = self.completion_tokens = 0

    @property
    def concurrency(self) -> int:
        """How many replies to have under way: as many as the engine's cache holds at their mean length so far."""
        if self._fixed or not self._capacity:
            return self._fixed or DEFAULT_CONCURRENCY
        mean_tokens = (self.prompt_tokens + self.completion_tokens + 16 * 1024) / (self.fresh + 16)
        return max(8, min(MAX_CONCURRENCY, int(self._capacity / mean_tokens)))

    async def room(self) -> None:
        """Wait until the engine could use another item. Those under way go first, while they are in its cache."""
        while self._load.waiting >= self.concurrency:
            self._load.eased.clear()
            await self._load.eased.wait()

    async def ask(self, request: Request, replicates: Sequence[str]) -> list[Reply]:
        """One independent sample for each replicate."""
        keys = self._keys(request, replicates, attrgetter("name"))
        if self._store.has_format_1 and not all(key in self._store for key in keys):
            self._store.carry_over(self._keys(request, replicates, migrations.picture_name_in_format_1), keys)
        replies = {key: reply for key in keys if (reply := self._recall(request, key))}
        altered = [key for key, reply in replies.items() if is_altered(request.sampling, reply.sent)]
        if altered and await self._now_takes(request):
            replies = {key: reply for key, reply in replies.items() if key not in altered}
        self.stored += len(replies)
        if missing := [key for key in keys if key not in replies]:
            self._load.waiting += len(missing)
            fetch = asyncio.create_task(self._fetch(request, missing))
            self._fetches.add(fetch)
            # Shielded, so that a reply in flight is still stored when the job stops.
            try:
                replies |= zip(missing, await asyncio.shield(fetch), strict=True)
            finally:
                self._load.waiting -= len(missing)
                self._load.eased.set()
            self._fetches.discard(fetch)
        return [replies[key] for key in keys]

    async def verify(self) -> Policy:
        """Connects, and checks that an endpoint still has the model whose replies are stored."""
        await self._only_once("connect", self._start)
        policy, endpoint = self.policy, self._endpoint
        assert policy
        if endpoint:
            await self._only_once("verify", lambda: endpoint.verify(policy))
        return policy

    async def close(self) -> None:
        """Sends nothing further, and stores the replies that are in flight."""
        if self.policy:
            self.policy.stop(HoldfastError("the job has stopped."))
        for step in self._once.values():
            step.cancel()
        await asyncio.gather(*self._once.values(), *self._fetches, return_exceptions=True)
        if self.policy:
            await self.policy.transport.close()

    def _keys(self, request: Request, replicates: Sequence[str], name_of: Callable[[Picture], str]) -> list[str]:
        turns = [(turn.role, turn.text, [*map(name_of, turn.pictures)]) for turn in request.messages]
        content = digest(self._seed, request.sampling, request.template_options, turns)
        return [digest(content, replicate) for replicate in replicates]

    def _recall(self, request: Request, key: str) -> Reply | None:
        """The first lasting reply that was sampled as wanted, or else the latest that there is."""
        fallback = None
        for reply in self._store.get(key):
            if reply.finish == FAILED and not reply.reason:
                # It was interrupted, and never retried.
                continue
            reply = self._endpoint.checked(request, reply) if self._endpoint else reply
            if is_lasting(reply) and not is_altered(request.sampling, reply.sent):
                return reply
            if is_lasting(reply) or not (self._again or (fallback and is_lasting(fallback))):
                fallback = reply
        return fallback

    async def _now_takes(self, request: Request) -> bool:
        async def ask() -> bool:
            try:
                await self._only_once("connect", self._start)
                return bool(self.policy and await self.policy.takes(request))
            except HoldfastError:
                # With no server at hand, the stored reply stands, and the report says how it was sampled.
                return False

        return bool(self._endpoint and await self._only_once(repr(request.sampling), ask))

    async def _fetch(self, request: Request, keys: list[str]) -> list[Reply]:
        policy = await self.verify()
        replies = await policy.complete(request, len(keys), seed=int(keys[0][:8], 16) >> 1)
        if self._endpoint:
            replies = [await self._endpoint.uncut(policy, reply) for reply in replies]
        try:
            self._store.put(keys[: len(replies)], replies)
        except OSError as error:
            # As on a full disk. A further reply would be paid for and lost.
            policy.stop(error)
            raise
        self.fresh += len(replies)
        for reply in replies:
            self.completion_tokens += reply.completion_tokens or 0
            self.prompt_tokens += reply.prompt_tokens or 0
        if self._endpoint:
            replies = [self._endpoint.checked(request, reply) for reply in replies]
        rest = (self._fetch(request, [key]) for key in keys[len(replies) :])
        for more in await asyncio.gather(*rest, return_exceptions=True) if len(replies) < len(keys) else ():
            if isinstance(more, BaseException):
                raise more
            replies += more
        return replies

    async def _start(self) -> None:
        transport, self._capacity = await self._connect()
        # Our own engine queues what it cannot hold, so `room` alone paces it.
        unlimited = transport.queues and not self._fixed
        self.policy = Policy(transport, self._name, 2 * MAX_CONCURRENCY if unlimited else self.concurrency)
        self._load.eased.set()

    async def _only_once(self, name: str, step: Callable[[], Awaitable[object]]) -> object:
        if name not in self._once:
            self._once[name] = asyncio.ensure_future(step())
        return await asyncio.shield(self._once[name])
