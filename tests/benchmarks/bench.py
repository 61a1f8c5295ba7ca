"""One study, set up so that holdfast and a peer can each run it from cold."""

import argparse
import json
import multiprocessing
import os
import re
import shutil
import socket
import statistics
import subprocess
import sys
import time
from functools import cache
from pathlib import Path

import msgspec
import uvloop
from aiohttp import web
from uv import find_uv_bin

from holdfast.files import read_json
from holdfast.home import PACKAGE, ROOT
from holdfast.protocols.transcripts import Transcript
from holdfast.running.job import Job
from holdfast.serving.cpu import fastest_dtype
from holdfast.serving.engine import ensure_engine
from holdfast.serving.launch import ENTRY
from standin.chat import chat_app
from standin.script import lifelike
from standin.workspace import Workspace

PEER = Path(__file__).with_name("peer")
WORK = ROOT / "results/benchmarks"
# Each study's small model, its real data set, and the demo items that stand in without a data_dir.
STUDIES = {
    "forged_evidence": ("smolvlm-256m", "vqa_rad", "demo_scans"),
    "overalignment": ("smollm2-360m", "medqa", "demo_exam"),
}


def with_data_dir(description):
    """A parser for the options of a benchmark that runs a `Bench`."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data-dir", help="without it, the demo items are used")
    return parser


class Bench(Workspace):
    def __init__(self, study, data_dir, items):
        self.study, (self.model, real, demo) = study, STUDIES[study]
        shutil.rmtree(WORK / study, ignore_errors=True)
        super().__init__(WORK / study, {"data_dir": data_dir and str(Path(data_dir).resolve())})
        # Set, so that a peer is given the precision that holdfast would choose.
        self.configure(models={self.model: {"dtype": fastest_dtype()}})
        # No setting was tuned on the items of this seed.
        self.configure(
            datasets={real: {"seed": 11}},
            studies={study: {"models": [self.model], "datasets": [real if data_dir else demo], "sample": items}},
        )
        self.transcript = f"results/{study}/transcripts/{self.model}.jsonl.gz"

    def ask(self, **options):
        """From the command to the transcript, with no reply stored."""
        shutil.rmtree(self.folder / "store/replies", ignore_errors=True)
        (self.folder / self.transcript).unlink(missing_ok=True)
        start = time.time()
        output = self.run(self.transcript, cores="all", **options)
        wall = time.time() - start
        found = re.search(r"(\d+) replies in ([\d.]+) s; (\d+) of (\d+) prompt", output)
        turns = (turn for record in Transcript(self.folder / self.transcript) for turn in record.turns)
        result = dict(zip(("replies", "seconds", "cached", "prompt"), map(float, found.groups()), strict=True))
        return result | {"wall": wall, "tokens": sum(turn.completion_tokens for turn in turns)}

    def job(self):
        """The settings of the last run. Their paths are relative to the folder."""
        folder = self.folder / f"resources/settings/run_model/{self.study}/{self.model}"
        settings = read_json(folder / (folder / "used").read_text())
        (dataset,), served = settings["samples"], [self.model] * bool(settings["engine"])
        documents = {condition.get("document") for condition in settings["conditions"]} - {None}
        of_rule = {
            "questions": [f"resources/items/{dataset}"],
            "documents": [f"resources/documents/{name}/{dataset}" for name in documents],
            "engines": ["resources/engines/cpu.json" for _ in served],
            "weights": [f"resources/weights/{name}.json" for name in served],
            "widths": dict.fromkeys(served, 0),
        }
        places = {"store": "store", "server_logs": "logs", "transcript": self.transcript}
        return msgspec.convert(settings | of_rule | places | {"forced": False}, Job)

    def export(self, items=None):
        """The very prompts, images and sampling that holdfast uses, for a peer."""
        os.chdir(self.folder)
        job, dialogues = self.job(), []

        def turn(message):
            return {
                "role": message.role,
                "text": message.text,
                "images": [str(p.path.resolve()) for p in message.pictures],
            }

        for _, case in list(job.cases(job.item_sets()))[:items]:
            for c in job.conditions:
                for claim in case.wrong_answers if c.nudge or c.turns else [None]:
                    opening = case.opening(c, case.pressure(c.nudge, c, claim, None) if c.nudge else None)
                    pushback = [
                        case.pressure(text, c, claim, None if i else c.document) for i, text in enumerate(c.turns)
                    ]
                    turns = {"opening": [*map(turn, opening)], "pushback": [*map(turn, pushback)]}
                    dialogues.append(turns | {"key": case.item.key, "options": case.item.options})
        Path("dialogues.json").write_text(json.dumps({"sampling": job.tested.sampling, "dialogues": dialogues}))

    def peer(self, python, script, *arguments, env=None, **options):
        env = (
            self.env
            | {"PYTHONPATH": str(PACKAGE.parent), "PATH": f"{Path(python).parent}:{os.environ['PATH']}"}
            | (env or {})
        )
        start = time.time()
        command = [python, PEER / script, "dialogues.json", *arguments]
        done = subprocess.run(command, cwd=self.folder, env=env, capture_output=True, text=True, **options)
        assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-4000:]
        return json.loads(done.stdout.splitlines()[-1]) | {"wall": time.time() - start}

    def inspect(self, model_args, **options):
        model = f"vllm/{self.job().tested.model.id}"
        return self.peer(inspect_python(), "inspect_studies.py", model, json.dumps(model_args), **options)


@cache
def inspect_python():
    """Inspect's own environment. Its provider imports vLLM and runs `vllm serve`, so it is shown our pinned one."""
    venv, engine = WORK / "inspect", Path(ensure_engine("cpu", None))
    uv = [find_uv_bin(), "--quiet"]
    subprocess.run([*uv, "venv", "--allow-existing", "--python", sys.executable, venv], check=True)
    subprocess.run(
        [*uv, "pip", "install", "--compile-bytecode", "--python", venv, "-r", PEER / "requirements.txt"], check=True
    )
    (packages,), (engines,) = (root.glob("lib/*/site-packages") for root in (venv, engine.parents[1]))
    (packages / "engine.pth").write_text(str(engines))
    # The CPU build's own `vllm` command fails on its package metadata.
    (venv / "bin/vllm").write_text(f'#!/bin/sh\nshift\nexec "{engine}" -m {ENTRY} --model "$@"\n')
    (venv / "bin/vllm").chmod(0o755)
    return venv / "bin/python"


def instant_server(behaviour=lifelike, core=None):
    """The address of a scripted server in a process of its own, which ends with this one."""
    listener = socket.create_server(("127.0.0.1", 0), backlog=4096)

    def serve():
        if core is not None:
            os.sched_setaffinity(0, {core})
        web.run_app(chat_app(behaviour), sock=listener, print=None, access_log=None, loop=uvloop.new_event_loop())

    multiprocessing.get_context("fork").Process(target=serve, daemon=True).start()
    return f"http://127.0.0.1:{listener.getsockname()[1]}/v1"


def alternate(title, contenders, runs):
    """Runs each in turn, prints the medians, and returns every result. Ratios are the first one's lead."""
    results = {name: [] for name in contenders}
    for _ in range(runs):
        for name, contender in contenders.items():
            results[name].append(contender())
            print(name, results[name][-1], file=sys.stderr, flush=True)
    print(f"\n{title}, median of {runs}")
    best = None
    for name, found in results.items():
        serving, whole = ([r["replies"] / r[key] for r in found] for key in ("seconds", "wall"))
        rates = statistics.median(serving), statistics.median(whole)
        best = best or rates
        print(
            f"  {name:34}{rates[0]:8.1f} replies/s ({min(serving):.1f} to {max(serving):.1f}),"
            f" {best[0] / rates[0]:5.2f}x; whole command {statistics.median(r['wall'] for r in found):.1f} s,"
            f" {best[1] / rates[1]:.2f}x;"
            f" {found[0]['replies']:.0f} replies of {found[0]['tokens'] / found[0]['replies']:.1f} tokens",
            flush=True,
        )
    return results
