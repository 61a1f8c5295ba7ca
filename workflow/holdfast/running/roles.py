"""Gives each of a job's roles an `ask`: through the store, to a server that starts on the first miss."""

import asyncio
import logging
import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack, closing
from functools import partial
from pathlib import Path

import msgspec

from holdfast.coding.markers import Markers
from holdfast.config.design import Condition
from holdfast.errors import HoldfastError
from holdfast.inference.asker import Asker, Load
from holdfast.inference.endpoint import AnotherModel, Endpoint
from holdfast.inference.messages import CUT_OFF, Message, Reply, Request
from holdfast.inference.remote import remote_transport
from holdfast.inference.store import ReplyStore
from holdfast.inference.transport import Transport
from holdfast.inference.vllm import VllmTransport
from holdfast.protocols.protocol import MODEL, Ask
from holdfast.running.identity import identity
from holdfast.running.job import Job, Player
from holdfast.serving.fleet import Fleet
from holdfast.serving.server import Server

log = logging.getLogger(__name__)


class Miss(Exception):
    """The store lacks a reply, and no model may be asked."""


class Venue(AsyncExitStack):
    """What the jobs of one model share, if they run together: its servers, and the count of replies under way."""

    def __init__(self, jobs: list[Job]) -> None:
        super().__init__()
        media = _common_folder([folder for job in jobs for folder in (*job.questions, *job.documents)])
        self.fleet = jobs[0].engine and Fleet(jobs[0].widths, jobs[0].engine, media)
        self.loads: dict[str, Load] = defaultdict(Load)
        if self.fleet:
            self.push_async_exit(self.fleet)


class Cast(AsyncExitStack):
    """A model that fills two roles has one store and one server. With no `venue`, no model is ever asked."""

    def __init__(
        self, job: Job, venue: Venue | None = None, on_start: Callable[[Server | None], None] = lambda server: None
    ) -> None:
        super().__init__()
        self._job, self._venue, self._on_start = job, venue, on_start
        self._players = {player.name: player for player in job.roles.values()}
        self.identities = {name: identity(job, player) for name, player in self._players.items()}
        self.stores: dict[str, ReplyStore] = {}
        self.askers: dict[str, Asker] = {}
        self._endpoints: dict[str, Endpoint] = {}

    async def __aenter__(self) -> "Cast":
        job = self._job
        for name, player in self._players.items():
            store = ReplyStore(job.store, self.identities[name], job.study, player.model.context)
            self.stores[name] = self.enter_context(closing(store))
            if player.model.endpoint or player.model.provider:
                self._endpoints[name] = Endpoint(name, player.model, store.folder)
        for name, player in self._players.items():
            store, connect = self.stores[name], partial(self._connect, player)
            again = job.forced or store.stopped_last_time
            endpoint, load = self._endpoints.get(name), self._venue.loads[name] if self._venue else None
            self.askers[name] = Asker(name, store, connect, job.seed, player.model.concurrency, endpoint, again, load)
            self.push_async_callback(self.askers[name].close)
        return self

    def ask(self, role: str) -> Ask:
        player = self._job.roles[role]
        return asking(player, self.askers[player.name], Markers(self._job.traces), role == MODEL)

    async def verify_endpoints(self) -> None:
        """Even with every reply stored, a new address or a forced run is a reason to see who answers."""
        for name, endpoint in self._endpoints.items():
            if endpoint.has_moved or self._job.forced:
                try:
                    await self.askers[name].verify()
                except HoldfastError as error:
                    if endpoint.has_moved or isinstance(error, AnotherModel):
                        raise
                    log.warning("%s could not be checked, so only its stored replies are used: %s", name, error)

    async def room(self) -> None:
        for asker in self.askers.values():
            await asker.room()
        # Let the last item's first requests be counted before the next item is considered.
        await asyncio.sleep(0)

    async def _connect(self, player: Player) -> tuple[Transport, int | None]:
        if not self._venue:
            raise Miss
        name, found, store = player.name, self.identities[player.name], self.stores[player.name]
        if not (self._venue.fleet and player.model.is_local):
            transport = remote_transport(player.model, self._job.budget)
            store.note_hardware("endpoint")
            self._on_start(None)
            return transport, None
        model = msgspec.structs.replace(player.model, dtype=found["dtype"])
        suffix = "" if player is self._job.tested else f".{name}"
        server_log = Path(self._job.server_logs, f"{self._job.shard}{suffix}.log")
        server = await self._venue.fleet.server(name, model, found["revision"], server_log)
        store.note_hardware(server.hardware)
        self._on_start(server)
        return VllmTransport(model, server.socket), server.capacity


def asking(player: Player, asker: Asker, markers: Markers, is_tested: bool = True) -> Ask:
    """A condition's sampling and template options are about the model under test, and no other."""
    model = player.model

    async def ask(messages: list[Message], condition: Condition, replicates: Sequence[str]) -> list[Reply]:
        options = model.template_options | (condition.template_options if is_tested else {})
        sampling = player.sampling | (condition.sampling if is_tested else {})
        replies = await asker.ask(Request(messages, sampling, options), replicates)
        thinking = model.thinking and not model.parser and False not in options.values()
        return [_trace_apart(reply, markers, thinking) for reply in replies]

    return ask


def _trace_apart(reply: Reply, markers: Markers, thinking: bool) -> Reply:
    """A server with no reasoning parser leaves the trace in the text, where it must not be read or sent back."""
    if markers.reply_span(reply.text) != (0, len(reply.text)):
        trace, text = markers.split(reply.text)
        return msgspec.structs.replace(reply, text=text, trace=reply.trace + trace)
    if thinking and reply.finish == CUT_OFF and not reply.trace:
        return msgspec.structs.replace(reply, text="", trace=reply.text)
    return reply


def _common_folder(folders: list[str]) -> Path:
    return Path(os.path.commonpath([Path(folder).resolve() for folder in folders]))
