"""Replies per second on one core against a server that answers at once, with real images and the store on."""

import argparse
import multiprocessing
import os
import socket

import uvloop
from aiohttp import web

from benchmarks.bench import Bench, alternate
from standin.chat import chat_app, serving
from standin.hub import Hub
from standin.script import lifelike

CLIENT, SERVER = sorted(os.sched_getaffinity(0))[:2]


def serve(listener):
    os.sched_setaffinity(0, {SERVER})
    web.run_app(chat_app(lifelike), sock=listener, print=None, access_log=None, loop=uvloop.new_event_loop())


def on_one_core():
    os.sched_setaffinity(0, {CLIENT})


def main(data_dir, runs):
    listener = socket.create_server(("127.0.0.1", 0), backlog=4096)
    url = f"http://127.0.0.1:{listener.getsockname()[1]}/v1"
    multiprocessing.get_context("fork").Process(target=serve, args=[listener], daemon=True).start()
    with serving(Hub().app) as hub:
        bench = Bench("forged_evidence", data_dir, 400).with_engine(hub)
        engine = (bench.folder / "bin/engine").read_text().replace("exec ", f"exec taskset -c {SERVER} ")
        bench.program("engine", engine.partition("\n")[2])
        bench.env["STANDIN_QUIET"] = "1"

        def holdfast(endpoint):
            result = bench.configure(models={bench.model: {"endpoint": endpoint}}).holdfast(preexec_fn=on_one_core)
            # A tenth of the items keeps the peer's turn to about a minute.
            bench.export(items=40)
            return result

        contenders = {
            "holdfast, images by name": lambda: holdfast(None),
            "holdfast, images in the request": lambda: holdfast(url),
            "Inspect AI": lambda: bench.inspect({"base_url": url}, preexec_fn=on_one_core),
        }
        alternate("A server that answers at once", contenders, runs)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", help="without it, the demo items are used")
    parser.add_argument("--runs", type=int, default=3)
    main(**vars(parser.parse_args()))
