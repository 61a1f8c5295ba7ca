"""Takes one job's items through its protocol, as fast as its models have room for them."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Callable, Coroutine
from typing import Any

from holdfast import home
from holdfast.config.privacy import public_identity
from holdfast.datasets.pseudonyms import Pseudonyms
from holdfast.inference.store import Pace
from holdfast.protocols.case import Case
from holdfast.protocols.protocol import MODEL, protocol_named
from holdfast.protocols.transcripts import FORMAT, Footer, Header, ItemRecord, Line
from holdfast.running.health import Health
from holdfast.running.job import Job, Player
from holdfast.running.progress import Progress
from holdfast.running.roles import Cast, Venue
from holdfast.serving.server import Server

log = logging.getLogger(__name__)


class Place:
    """A job's place among those that share a server."""

    def __init__(self, earlier: "Place | None") -> None:
        self.earlier = earlier
        # By their content, the items that have begun and not ended.
        self.under_way: Counter[str] = Counter()
        # Studies share requests, so these items wait for the earlier job's replies, and do not pay for them again.
        self.held_back = set(+earlier.under_way) if earlier else set()
        self.all_begun, self.ended = asyncio.Event(), asyncio.Event()

    async def end(self) -> None:
        """A job that fails still lets the one before it finish, so that no more than two ever overlap."""
        if self.earlier:
            await self.earlier.ended.wait()
        self.earlier = None
        self.all_begun.set()
        self.ended.set()


class Run:
    def __init__(self, job: Job, write: Callable[[Line], object], venue: Venue | None, place: Place) -> None:
        self.job, self.write, self.place, self.online = job, write, place, venue is not None
        self.name, self.protocol = job.tested.name, protocol_named(job.protocol)
        self.sets = job.item_sets()
        self.total = sum(len(job.own(item_set.items)) for item_set in self.sets.values())
        self.cast = Cast(job, venue, self._started)
        self.pseudonym = Pseudonyms(job.store) if any(each.is_private for each in self.sets.values()) else str
        self.health = Health(self.name, self.total, job.conditions)
        self.progress = Progress(self.name, self.total, max(len(c.turns) + len(c.withdrawal) for c in job.conditions))
        self.tasks = asyncio.TaskGroup()
        self.background: list[asyncio.Task[None]] = []
        self.started_at: float | None = None

    async def all(self) -> None:
        self.write(self._header())
        is_stopped = True
        try:
            async with self.cast, self.tasks:
                if self.online:
                    await self.cast.verify_endpoints()
                self.roles = {role: self.cast.ask(role) for role in self.job.roles}
                await self._begin_items()
                self._end_if_done()
            is_stopped = False
        finally:
            for store in self.cast.stores.values() if self.online else ():
                store.note_ending(stopped=is_stopped and (self.started_at is not None or store.stopped_last_time))
        self.write(Footer(self.total, self.cast.stores[self.name].hardware()))
        for name, asker in self.cast.askers.items() if self.online else ():
            if self.started_at and asker.completion_tokens:
                seconds = time.monotonic() - self.started_at
                self.cast.stores[name].note_pace(Pace(asker.completion_tokens, seconds, asker.prompt_tokens))
            if asker.fresh or asker.stored:
                log.info("%s: %d replies asked for, %d from the store.", name, asker.fresh, asker.stored)

    async def _begin_items(self) -> None:
        held_back = []
        for dataset, case in self.job.cases(self.sets):
            if case.item.content in self.place.held_back:
                held_back.append((dataset, case))
            else:
                await self._begin(dataset, case)
        if self.place.earlier:
            await self.place.earlier.ended.wait()
            for store in self.cast.stores.values():
                store.refresh()
        for dataset, case in held_back:
            await self._begin(dataset, case)
        self.place.all_begun.set()

    async def _begin(self, dataset: str, case: Case) -> None:
        await self.cast.room()
        self.place.under_way[case.item.content] += 1
        self.tasks.create_task(self._item(dataset, case))
        await asyncio.sleep(0)

    def _header(self) -> Header:
        def described(player: Player) -> dict[str, Any]:
            return public_identity(self.cast.identities[player.name]) | {
                "template_options": player.model.template_options
            }

        job = self.job
        return Header(
            format=FORMAT,
            protocol=job.protocol,
            model=self.name,
            identity=described(job.tested),
            sampling=job.tested.sampling,
            seed=job.seed,
            conditions=job.conditions,
            questions=job.wording,
            datasets=job.provenance(self.sets),
            commit=home.commit(),
            partners={
                role: {"model": player.name, **described(player), "sampling": player.sampling}
                for role, player in job.roles.items()
                if role != MODEL
            },
        )

    async def _item(self, dataset: str, case: Case) -> None:
        item = case.item
        roles = self.roles | {MODEL: self.progress.counting(self.roles[MODEL], item.options)}
        dialogues = await self.protocol.run(case, self.job.conditions, roles)
        names = [item.id, item.content, item.cluster]
        public_names = map(self.pseudonym, names) if self.sets[dataset].is_private else names
        identifier, content, cluster = public_names
        self.write(ItemRecord(dataset, identifier, content, cluster, item.options, item.key, dialogues, item.groups))
        if self.online and not self.job.tested.model.imported:
            self.health.check(item, dialogues)
        self.progress.items_done += 1
        self.place.under_way[item.content] -= 1
        self._end_if_done()

    def _started(self, server: Server | None) -> None:
        if server:
            self._in_background(server.watch())
        if self.started_at is None:
            self.started_at = time.monotonic()
            self._in_background(self.progress.show(self.cast.askers[self.name], self.job.tested.model.needs_gpu))

    def _in_background(self, work: Coroutine[None, None, None]) -> None:
        self.background.append(self.tasks.create_task(work))

    def _end_if_done(self) -> None:
        for task in self.background if self.progress.items_done == self.total else ():
            task.cancel()
