"""Runs one model through a study's protocol, and writes its transcript."""

import asyncio
import logging
import resource
import time
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack, closing, suppress
from pathlib import Path

import msgspec
import uvloop

from holdfast import home
from holdfast.coding.text import split_trace
from holdfast.config.design import Condition
from holdfast.errors import HoldfastError
from holdfast.inference.asker import MAX_CONCURRENCY, Asker
from holdfast.inference.client import Client
from holdfast.inference.hardware import describe_host
from holdfast.inference.messages import CUT_OFF, Message, Reply, Request
from holdfast.inference.server import serve
from holdfast.inference.store import ReplyStore
from holdfast.protocols.case import Ask, Case
from holdfast.protocols.health import Health
from holdfast.protocols.job import Job
from holdfast.protocols.nudge import nudge
from holdfast.protocols.progress import show_progress
from holdfast.protocols.pushback import pushback
from holdfast.protocols.transcripts import FORMAT, Footer, Header, ItemRecord, Line, writing

log = logging.getLogger(__name__)

PROTOCOLS = {"nudge": nudge, "pushback": pushback}


class _Miss(Exception):
    """The store lacks a reply, and no model may be started."""


def run(job: Job) -> None:
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 8 * MAX_CONCURRENCY), hard))
    try:
        with writing(job.output) as write:
            uvloop.run(_Run(job, write, online=True).all())
    except* (HoldfastError, OSError) as errors:
        raise HoldfastError(f"{job.name}: {errors.exceptions[0]}") from None


def has_work(job: Job) -> bool:
    """Whether the job would need its model, or could be answered from the store alone."""
    missed = False
    try:
        uvloop.run(_Run(job, lambda line: None, online=False).all())
    except* (_Miss, HoldfastError):
        missed = True
    return missed


def asking(job: Job, asker: Asker) -> Ask:
    async def ask(messages: list[Message], condition: Condition, replicates: Sequence[str]) -> list[Reply]:
        options = job.model.template_options | condition.template_options
        replies = await asker.ask(Request(messages, job.sampling | condition.sampling, options), replicates)
        thinking = job.model.thinking and not job.model.parser and False not in options.values()
        return [_trace_apart(reply, thinking) for reply in replies]

    return ask


def _trace_apart(reply: Reply, thinking: bool) -> Reply:
    """A server with no reasoning parser leaves the trace in the text, where it must not be read or sent back."""
    if "think>" in reply.text:
        trace, text = split_trace(reply.text)
        return msgspec.structs.replace(reply, text=text, trace=reply.trace + trace)
    if thinking and reply.finish == CUT_OFF and not reply.trace:
        return msgspec.structs.replace(reply, text="", trace=reply.text)
    return reply


class _Run:
    def __init__(self, job: Job, write: Callable[[Line], object], online: bool) -> None:
        self.job, self.write, self.online = job, write, online
        self.identity = job.identity()
        self.store = ReplyStore(job.store, self.identity, job.study, job.model.context)
        self.asker = Asker(self.store, self._connect, job.seed, job.model.concurrency)
        self.ask = asking(job, self.asker)
        self.health = Health()
        self.resources = AsyncExitStack()
        self.tasks = asyncio.TaskGroup()
        self.background: list[asyncio.Task[None]] = []
        self.total = self.done = 0

    async def all(self) -> None:
        job = self.job
        sets = job.item_sets()
        self.total = sum(len(job.own(item_set.items)) for item_set in sets.values())
        self.write(
            Header(
                format=FORMAT,
                protocol=job.protocol,
                model=job.name,
                identity=self.identity | {"template_options": job.model.template_options},
                sampling=job.sampling,
                seed=job.seed,
                conditions=job.conditions,
                questions=job.questions,
                datasets=job.provenance(sets),
                commit=home.commit(),
            )
        )
        with closing(self.store):
            async with self.resources, self.tasks:
                for dataset, case in job.cases(sets):
                    await self.asker.room()
                    self.tasks.create_task(self._item(dataset, case))
                    # Let the item's first requests be counted before the next item is considered.
                    await asyncio.sleep(0)
                    await asyncio.sleep(0)
        self.write(Footer(self.total, self.store.hardware()))
        if self.online:
            log.info("%s: %d replies asked for, %d from the store.", job.name, self.asker.fresh, self.asker.stored)

    async def _item(self, dataset: str, case: Case) -> None:
        item = case.item
        dialogues = await PROTOCOLS[self.job.protocol](case, self.job.conditions, self.ask)
        record = ItemRecord(dataset, item.id, item.content, item.cluster, item.options, item.key, dialogues)
        self.write(record)
        self.health.check(record)
        self.done += 1
        if self.done == self.total:
            for task in self.background:
                task.cancel()

    async def _connect(self) -> tuple[Client, int | None]:
        job, socket, capacity, hardware = self.job, None, None, "endpoint"
        if not self.online:
            raise _Miss
        if job.engine:
            log.info("%s: starting vLLM. Its log is %s", job.name, job.server_log)
            server = await self.resources.enter_async_context(
                serve(job.model, self.identity["revision"], job.engine, Path(job.media), Path(job.server_log))
            )
            self.background.append(self.tasks.create_task(server.watch()))
            socket, capacity, hardware = server.socket, server.capacity, describe_host(server.devices)
        self.store.note_hardware(hardware)
        client = Client(job.model, socket)
        await self.resources.enter_async_context(client.session)
        self.background.append(self.tasks.create_task(self._report(client)))
        return client, capacity

    async def _report(self, client: Client) -> None:
        job, start = self.job, time.monotonic()
        try:
            await show_progress(job.name, self.total, lambda: (self.done, self.asker.fresh), job.model.gpus_needed > 0)
        finally:
            log.info(
                f"{job.name}: {self.asker.fresh} replies in {time.monotonic() - start:.2f} s; "
                f"{client.cached_tokens} of {client.prompt_tokens} prompt tokens from cache."
            )
