"""One job's servers. Each starts when it is first needed, and all share one lease of GPUs."""

import asyncio
import logging
from contextlib import AsyncExitStack
from pathlib import Path

from holdfast.config.schema import Engine, Model
from holdfast.errors import HoldfastError
from holdfast.serving import leases
from holdfast.serving.engine import ensure_engine
from holdfast.serving.server import Server, serve
from holdfast.serving.weights import ensure_weights

log = logging.getLogger(__name__)


class Fleet(AsyncExitStack):
    """`widths` gives each model's GPUs. They are leased together, or two jobs could wait on each other for ever."""

    def __init__(self, widths: dict[str, int], engine: Engine, media: Path) -> None:
        super().__init__()
        self._widths, self._engine, self._media = widths, engine, media
        self._held: leases.Held = {}
        self._starting = asyncio.Lock()
        self._servers: dict[str, Server] = {}
        self._failures: dict[str, HoldfastError] = {}
        self.callback(leases.release, self._held)

    async def server(self, name: str, model: Model, revision: str | None, server_log: Path) -> Server:
        """One that has died is started again for the next study. One that could not start is not."""
        async with self._starting:
            if name in self._failures:
                raise self._failures[name]
            if name not in self._servers or self._servers[name].process.returncode is not None:
                try:
                    self._servers[name] = await self._start(name, model, revision, server_log)
                except HoldfastError as error:
                    self._failures[name] = error
                    raise
            return self._servers[name]

    async def _start(self, name: str, model: Model, revision: str | None, server_log: Path) -> Server:
        """Downloads come before the lease, so that no GPU waits for them."""
        python = ensure_engine(model.build, self._engine.python)
        weights = ensure_weights(model.id, revision)
        total = sum(self._widths.values())

        async def attempt(avoid: list[str]) -> Server:
            if self._widths[name] and not self._held:
                self._held |= await leases.acquire(total, avoid)
            log.info("%s: starting vLLM. Its log is %s", name, server_log)
            starting = serve(model, python, weights, self._engine, self._share(name), self._media, server_log)
            return await self.enter_async_context(starting)

        try:
            return await attempt([])
        except HoldfastError as error:
            # Only a second start, elsewhere, can tell a bad device from a bad model.
            failed = list(self._share(name))
            avoid = [device.uuid for device in failed]
            if not failed or self._servers or not leases.has_others(total, avoid):
                raise
            log.warning("%s: %s\nTrying other GPUs.", name, error)
        leases.release(self._held)
        server = await attempt(avoid)
        if len(failed) == 1:
            log.warning("GPU %s failed where another did not, and is set aside.", failed[0].token)
            leases.suspect(failed[0])
        return server

    def _share(self, name: str) -> leases.Held:
        names = list(self._widths)
        first = sum(self._widths[earlier] for earlier in names[: names.index(name)])
        return dict(list(self._held.items())[first : first + self._widths[name]])
