"""holdfast beside Inspect AI and transformers, on real vLLM and real models."""

import socket
import subprocess
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

from benchmarks.bench import STUDIES, Bench, alternate, with_data_dir
from holdfast.files import read_json
from holdfast.serving import launch
from holdfast.serving.cpu import fastest_dtype
from holdfast.serving.engine import ensure_engine, environment
from holdfast.serving.weights import ensure_weights


def own_servers(bench, runs, everyone):
    def holdfast():
        result = bench.ask()
        bench.export()
        return result

    def inspect(**env):
        # What the same science needs, and no compilation, which costs this CPU two minutes and gains nothing.
        model = bench.job().tested.model
        extra = {flag[2:]: value for flag, value in zip(model.server_args[::2], model.server_args[1::2], strict=True)}
        same = {"dtype": model.dtype, "max_model_len": model.context, "generation_config": "vllm", **extra}
        env |= {"VLLM_CPU_KVCACHE_SPACE": "4", "VLLM_NO_USAGE_STATS": "1", "VLLM_HOST_IP": "127.0.0.1"}
        return bench.inspect(same | {"enforce_eager": True}, env=env)

    contenders = {
        "holdfast": holdfast,
        "Inspect AI, vLLM given every core": lambda: inspect(VLLM_CPU_NUM_OF_RESERVED_CPU="0"),
    }
    slower = {
        "Inspect AI, vLLM's defaults": inspect,
        "transformers": lambda: bench.peer(
            ensure_engine("cpu", None), "transformers_loop.py", bench.job().tested.model.id, "20", fastest_dtype()
        ),
    }
    alternate(f"{bench.study}, each launching its own engine", contenders | (slower if everyone else {}), runs)


@contextmanager
def tuned_server(bench):
    """Our server on a loopback port, and a function that empties its caches."""
    job, python = bench.job(), ensure_engine("cpu", None)
    weights = ensure_weights(job.tested.model.id, read_json(bench.folder / job.weights[0])["revision"])
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    arguments = launch.arguments(job.tested.model, 0, weights, Path("unused"), bench.folder)
    at = arguments.index("--uds")
    arguments[at : at + 2] = ["--host", "127.0.0.1", "--port", str(port)]
    env = environment(python) | launch.variables(job.engine, [], False) | {"VLLM_SERVER_DEV_MODE": "1"}
    with (bench.folder / "server.log").open("w") as log:
        server = subprocess.Popen([python, "-m", launch.ENTRY, *arguments], env=env, stdout=log, stderr=log)

    def reset():
        for name in ("prefix", "mm", "encoder"):
            urllib.request.urlopen(f"http://127.0.0.1:{port}/reset_{name}_cache", b"")

    try:
        while server.poll() is None:
            with suppress(OSError):
                reset()
                break
            time.sleep(1)
        yield f"http://127.0.0.1:{port}/v1", reset
    finally:
        server.terminate()
        server.wait()


def one_server(bench, runs):
    with tuned_server(bench) as (url, reset):
        bench.configure(models={bench.model: {"endpoint": url, "concurrency": 256}})
        contenders = {
            "holdfast": lambda: reset() or bench.ask(),
            "Inspect AI": lambda: reset() or bench.inspect({"base_url": url}),
        }
        alternate(f"{bench.study}, both on holdfast's server", contenders, runs)


if __name__ == "__main__":
    parser = with_data_dir(__doc__)
    parser.add_argument("--items", type=int, default=40)
    parser.add_argument("--all", action="store_true", help="also the slower peers, and both tools on one server")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--studies", nargs="+", choices=STUDIES, default=list(STUDIES))
    options = parser.parse_args()
    for bench in [Bench(study, options.data_dir, options.items) for study in options.studies]:
        own_servers(bench, options.runs, options.all)
        if options.all:
            one_server(bench, options.runs)
