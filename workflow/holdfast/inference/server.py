"""Starts a model's vLLM server on a private socket, notices if it dies, and always stops it."""

import asyncio
import re
import sys
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from holdfast.config.schema import Engine, Model
from holdfast.errors import HoldfastError
from holdfast.inference import launch, watchdog
from holdfast.inference.engine import ensure_engine, environment
from holdfast.inference.gpus import lease
from holdfast.inference.weights import ensure_weights

_CAUSE = re.compile(r"\b\w*(?:Error|Exception)\b:.*|error: .*")


@dataclass
class Server:
    socket: str
    log: Path
    devices: list[str]
    process: asyncio.subprocess.Process

    @property
    def capacity(self) -> int | None:
        """How many tokens its cache holds."""
        match = re.search(r"KV cache size: ([\d,]+) tokens", self.log.read_text(errors="replace"))
        return int(match[1].replace(",", "")) if match else None

    async def watch(self) -> None:
        """Raises as soon as the server has exited."""
        await self.process.wait()
        raise self.death()

    def death(self) -> HoldfastError:
        text = self.log.read_text(errors="replace")
        # The first errors are the cause; later ones only pass it up.
        lines = list(dict.fromkeys(_CAUSE.findall(text)))[:4] or text.splitlines()[-5:]
        cause = "".join(f"\n    {line[:500]}" for line in lines)
        return HoldfastError(f"its server exited with status {self.process.returncode}. From {self.log}:{cause}")

    async def ready(self) -> None:
        while self.process.returncode is None:
            try:
                reader, writer = await asyncio.open_unix_connection(self.socket)
                writer.write(b"GET /health HTTP/1.0\r\n\r\n")
                status = await reader.readline()
                writer.close()
                if b" 200" in status:
                    return
            except OSError:
                pass
            await asyncio.sleep(0.05)
        raise self.death()


@asynccontextmanager
async def serve(model: Model, revision: str, engine: Engine, media: Path, log: Path) -> AsyncIterator[Server]:
    """Downloads come before the lease, so that no GPU waits for them."""
    python = ensure_engine(model.build, engine.python)
    weights = ensure_weights(model.id, revision)
    log.parent.mkdir(parents=True, exist_ok=True)
    async with lease(model.gpus) as held:
        # Not under TMPDIR: a cluster's can be too long for a socket's path.
        folder = tempfile.mkdtemp(prefix="holdfast-", dir="/tmp")
        socket = Path(folder, "vllm.sock")
        command = [python, "-m", launch.ENTRY, *launch.arguments(model, weights, socket, media.resolve())]
        with log.open("wb") as output:
            process = await asyncio.create_subprocess_exec(
                *[sys.executable, "-I", "-S", watchdog.__file__, folder, *command],
                stdin=asyncio.subprocess.PIPE,
                stdout=output,
                stderr=output,
                env=environment(python) | launch.variables(model, engine, [device.token for device in held]),
                pass_fds=list(held.values()),
                start_new_session=True,
            )
        try:
            server = Server(str(socket), log, [device.name for device in held], process)
            try:
                await asyncio.wait_for(server.ready(), engine.start_timeout)
            except TimeoutError:
                raise HoldfastError(f"its server was not ready within engine.start_timeout. See {log}.") from None
            yield server
        finally:
            assert process.stdin
            process.stdin.close()
            await process.wait()
