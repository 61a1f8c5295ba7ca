"""Starts a model's vLLM server on a private socket, notices if it dies, and always stops it."""

import asyncio
import re
import sys
import tempfile
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from holdfast.config.schema import Engine, Model
from holdfast.errors import HoldfastError
from holdfast.serving import cpu, launch, watchdog
from holdfast.serving.engine import environment
from holdfast.serving.kernels import can_compile
from holdfast.serving.leases import Held
from holdfast.serving.sizes import weights_gb

# An hour to compile, and weights read at 100 MB a second, as from a busy network disk.
_START_SECONDS, _START_SECONDS_PER_GB = 3600, 10
_CAUSE = re.compile(r"\b\w*(?:Error|Exception)\b:.*|error: .*")


@dataclass
class Server:
    socket: str
    log: Path
    # For the manifest.
    hardware: str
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
async def serve(
    model: Model, python: str, weights: Path, engine: Engine, held: Held, media: Path, log: Path
) -> AsyncIterator[Server]:
    """On the devices that are held, or with none on the CPU."""
    devices = list(held)
    if not devices and (problem := cpu.memory_problem(model, model.dtype, engine)):
        raise HoldfastError(f"it {problem}")
    has_nvcc = bool(devices) and can_compile(python, devices[0])
    cards = ", ".join(f"{count} x {name}" for name, count in Counter(device.name for device in devices).items())
    hardware = f"{cards}, {'with' if has_nvcc else 'without'} nvcc kernels" if devices else cpu.description()
    patience = engine.start_timeout or _START_SECONDS + _START_SECONDS_PER_GB * (weights_gb(model) or 0)
    log.parent.mkdir(parents=True, exist_ok=True)
    # Not under TMPDIR: a cluster's can be too long for a socket's path.
    folder = tempfile.mkdtemp(prefix="holdfast-", dir="/tmp")
    socket = Path(folder, "vllm.sock")
    command = [python, "-m", launch.ENTRY, *launch.arguments(model, len(devices), weights, socket, media.resolve())]
    with log.open("wb") as output:
        process = await asyncio.create_subprocess_exec(
            *[sys.executable, "-I", "-S", watchdog.__file__, folder, *command],
            stdin=asyncio.subprocess.PIPE,
            stdout=output,
            stderr=output,
            env=environment(python) | launch.variables(engine, devices, has_nvcc),
            pass_fds=list(held.values()),
            start_new_session=True,
        )
    try:
        server = Server(str(socket), log, hardware, process)
        try:
            await asyncio.wait_for(server.ready(), patience)
        except TimeoutError:
            message = f"its server was not ready in {patience:.0f} s. See {log}, or raise engine.start_timeout."
            raise HoldfastError(message) from None
        yield server
    finally:
        assert process.stdin
        process.stdin.close()
        await process.wait()
