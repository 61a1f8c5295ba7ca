"""Stands in for `python -m vllm...`. It logs what it does to $STANDIN_LOG, and misbehaves as other variables ask."""

import asyncio
import hashlib
import json
import os
import subprocess
import sys
import time

import uvloop
from aiohttp import web

from standin.chat import chat_app
from standin.pace import Batch, length
from standin.script import lifelike


def main(arguments):
    if arguments[0] == "-c":
        # It is asked for its version, for its headers, and to compile a kernel.
        print(os.environ.get("STANDIN_INCLUDE", "") if "sysconfig" in arguments[1] else "0.0.standin")
        sys.exit("flashinfer" in arguments[1] and not os.environ.get("STANDIN_COMPILES"))
    model, socket = (arguments[arguments.index(name) + 1] for name in ("--served-model-name", "--uds"))
    log = os.open(os.environ["STANDIN_LOG"], os.O_WRONLY | os.O_APPEND | os.O_CREAT)

    def record(event, **fields):
        os.write(
            log,
            json.dumps({"event": event, "model": model, "pid": os.getpid(), "time": time.time(), **fields}).encode()
            + b"\n",
        )

    # Like vLLM's workers, this child would outlive a parent that is killed.
    worker = subprocess.Popen(["sleep", "3600"])
    devices = os.environ["CUDA_VISIBLE_DEVICES"]
    variables = {name: value for name, value in os.environ.items() if name.startswith(("VLLM_", "CUDA_"))}
    record("start", devices=devices, arguments=arguments, variables=variables, worker=worker.pid)
    if os.environ.get("STANDIN_BROKEN") in (model, *devices.split(",")):
        sys.exit("Traceback (most recent call last):\ntorch.OutOfMemoryError: CUDA out of memory.")
    time.sleep(json.loads(os.environ.get("STANDIN_SECONDS", "{}")).get(model, 0))
    print("INFO GPU KV cache size: 50,000 tokens", flush=True)
    stall_after, die_after = (int(os.environ.get(f"STANDIN_{name}_AFTER", 10**12)) for name in ("STALL", "DIE"))
    count, pace = 0, json.loads(os.environ.get("STANDIN_PACE", "{}")).get(model)
    batch, lengths = pace and Batch(*pace), []

    async def generated(body):
        samples = [length(body["seed"] + sample) for sample in range(body.get("n", 1))]
        lengths.extend(samples)
        await asyncio.gather(*map(batch.generate, samples))

    def on_request(request, body):
        nonlocal count
        count += 1
        if count > die_after:
            print("RuntimeError: CUDA error: an illegal memory access was encountered", flush=True)
            os._exit(1)
        if count > stall_after:
            record("stalled")
            return asyncio.sleep(3600)
        if not os.environ.get("STANDIN_QUIET"):
            record("request", key=hashlib.sha256(f"{model}{body['seed']}".encode()).hexdigest(), n=body.get("n", 1))
        return generated(body) if batch else None

    try:
        app = chat_app(lifelike, on_request)
        web.run_app(
            app,
            path=socket,
            print=None,
            access_log=None,
            shutdown_timeout=0.01,
            loop=uvloop.new_event_loop(),
            backlog=4096,
        )
    finally:
        record("stop", work=sum(lengths))


if __name__ == "__main__":
    main(sys.argv[1:])
