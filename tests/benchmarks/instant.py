"""Replies per second on one core against a server that answers at once, with real images and the store on."""

import os

from benchmarks.bench import Bench, alternate, instant_server, with_data_dir
from standin.chat import serving
from standin.hub import Hub

CLIENT, SERVER = sorted(os.sched_getaffinity(0))[:2]


def on_one_core():
    os.sched_setaffinity(0, {CLIENT})


def main(data_dir, runs):
    url = instant_server(core=SERVER)
    with serving(Hub().app) as hub:
        bench = Bench("forged_evidence", data_dir, 400).with_engine(hub)
        engine = (bench.folder / "bin/engine").read_text().replace("exec ", f"exec taskset -c {SERVER} ")
        bench.program("engine", engine.partition("\n")[2])
        bench.env["STANDIN_QUIET"] = "1"

        def holdfast(endpoint):
            result = bench.configure(models={bench.model: {"endpoint": endpoint}}).ask(preexec_fn=on_one_core)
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
    parser = with_data_dir(__doc__)
    parser.add_argument("--runs", type=int, default=3)
    main(**vars(parser.parse_args()))
