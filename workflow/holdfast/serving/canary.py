"""Starts the real engine with a tiny model, on one GPU and across two, before any large download."""

import json
import logging
import platform
import tempfile
from pathlib import Path
from typing import Any

import msgspec
import uvloop
from PIL import Image

from holdfast.config.schema import Engine, Model
from holdfast.errors import HoldfastError, listing
from holdfast.files import digest, read_json, write_json
from holdfast.home import cache_folder
from holdfast.inference.messages import Message, Picture, Request
from holdfast.inference.transport import Failure
from holdfast.inference.vllm import VllmTransport
from holdfast.serving import node
from holdfast.serving.fleet import Fleet
from holdfast.serving.gpus import visible_devices

log = logging.getLogger(__name__)

TINY = Model(
    id="HuggingFaceTB/SmolVLM-256M-Instruct",
    vision=True,
    disk_gb=0.5,
    context=2048,
    server_args=["--mm-processor-kwargs", '{"do_image_splitting": false}'],
)
# Its nine attention heads cannot be halved. With eight and random weights, it still shows that two GPUs work as one.
_EVEN_HEADS = {"text_config": {"num_attention_heads": 8, "num_key_value_heads": 2}}
HALVED = msgspec.structs.replace(
    TINY, server_args=[*TINY.server_args, "--load-format", "dummy", "--hf-overrides", json.dumps(_EVEN_HEADS)]
)


def run(engine: Engine, engine_receipt: str, gpus: int, server_log: str, receipt: str) -> None:
    """With no GPU there is nothing to try: the check has then found that the store answers every job."""
    devices = visible_devices()
    width = min(gpus, len(devices))
    cards = sorted({(device.name, device.driver) for device in devices})
    host = digest(platform.node(), cards, read_json(engine_receipt), engine.python, width)
    cached = cache_folder() / "nodes" / f"canary-{host}.json"
    if width and not cached.exists():
        if problems := list(node.problems(devices, engine)):
            raise listing(f"vLLM cannot run on {platform.node()}", problems)
        trials = [(TINY, 1), (HALVED, 2)][:width]
        try:
            write_json(cached, [uvloop.run(ask(model, count, engine, Path(server_log))) for model, count in trials])
        except HoldfastError as error:
            raise HoldfastError(
                f"a tiny model does not run on this node's GPUs, so no large one was downloaded: {error}"
            ) from None
    write_json(receipt, read_json(cached) if width else [])


async def ask(model: Model, width: int, engine: Engine, server_log: Path) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as media:
        Image.new("RGB", (256, 256), "red").save(Path(media, "red.png"))
        question = Message("user", "What colour is this image?", (Picture(media, "red.png"),))
        async with Fleet({"canary": width}, engine, Path(media)) as fleet:
            server = await fleet.server("canary", model, None, server_log)
            transport = VllmTransport(msgspec.structs.replace(model, timeout=600), server.socket)
            fleet.push_async_callback(transport.close)
            result = await transport.attempt(Request([question], {}, {}), {"max_tokens": 8, "top_p": 0.9, "seed": 1})
    if isinstance(result, Failure):
        raise HoldfastError(f"its server {result}. See {server_log}.")
    if model is not HALVED and result[0].is_empty:
        raise HoldfastError(f"its reply was empty. See {server_log}.")
    log.info("The engine runs on %s.", server.hardware)
    return {"hardware": server.hardware, "reply": result[0].text}
