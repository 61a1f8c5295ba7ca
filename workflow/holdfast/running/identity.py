"""All about a model that decides its replies. Ports, paths, concurrency and the GPUs and their kernels stay out."""

import logging
from typing import Any

from holdfast.config.privacy import LOCAL_FOLDER
from holdfast.files import read_json
from holdfast.inference.remote import remote_identity
from holdfast.inference.store import folder_of
from holdfast.running.job import Job, Player
from holdfast.serving import cpu

log = logging.getLogger(__name__)


def identity(job: Job, player: Player) -> dict[str, Any]:
    model = player.model
    if not model.is_local:
        return remote_identity(player.name, model)
    place = job.local_models.index(player.name)
    weights = read_json(job.weights[place])
    found = {
        "id": LOCAL_FOLDER if weights["folder"] else model.id,
        "revision": weights["revision"],
        "engine": read_json(job.engines[place]),
        "dtype": model.dtype,
        "parser": model.parser,
        "server_args": model.server_args,
    }
    found |= {"chat_date": model.chat_date} if model.chat_date else {}
    if model.gpus != 0 or model.dtype != "auto":
        return found
    # Replies that were paid for on another processor are kept, and the study goes on in their precision.
    fastest = cpu.fastest_dtype()
    options = [found | {"dtype": dtype} for dtype in (fastest, "bfloat16", "float32", "auto")]
    chosen = next((each for each in options if any(folder_of(job.store, each).glob("*.jsonl"))), options[0])
    if chosen["dtype"] != fastest:
        log.info(f"{player.name}: its stored replies have dtype {chosen['dtype']}. This CPU is faster in {fastest}.")
    return chosen
