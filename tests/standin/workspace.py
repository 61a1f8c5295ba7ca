"""A folder in which the real workflow runs as a user would run it."""

import base64
import gzip
import json
import os
import re
import shutil
import subprocess
import sys
import uuid
from pathlib import Path

import matplotlib
import yaml

from holdfast.analysis.frames import read_table
from holdfast.config.load import merge
from holdfast.home import ROOT
from holdfast.serving.canary import TINY
from holdfast.studies.project import load_project

TESTS = Path(__file__).resolve().parents[1]
DEFAULTS, DESIGNS = load_project({})
PARTS = ("contrasts", "tables", "figures")
H200_MIB, H100_MIB = 143_771, 81_559


class Workspace:
    def __init__(self, folder, config=None, root=ROOT):
        self.folder, self.root = Path(folder), Path(root)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.config = config or {}
        self.env = {
            name: value for name, value in os.environ.items() if name not in ("CUDA_VISIBLE_DEVICES", "HF_TOKEN")
        }

    def configure(self, **config):
        self.config = merge(self.config, config)
        return self

    def program(self, name, text):
        path = self.folder / "bin" / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"#!/bin/sh\n{text}\n")
        path.chmod(0o755)
        self.env["PATH"] = f"{path.parent}:{os.environ['PATH']}"

    def with_gpus(self, count, host=None, mib=H200_MIB, driver="580.65.06", occupied=()):
        """Workspaces that are given the same `host` see the same devices."""
        host = host or uuid.uuid4().hex
        rows = (
            f"{i}, GPU-standin-{host}-{i}, Stand-in GPU, {mib}, {30_000 if i in occupied else 1}, {driver}"
            for i in range(count)
        )
        self.program("nvidia-smi", "\n".join(f"echo '{row}'" for row in rows))
        return self

    def with_machine(self, disk_gb=10_000, memory_gb=100):
        """What Python is told of the free disk and memory."""
        self.env |= {"PYTHONPATH": str(TESTS / "standin/machine"), "STANDIN_FREE_GB": f"{disk_gb} {memory_gb}"}
        return self

    def with_engine(self, hub):
        """Local models are served by the stand-in engine, and their weights by the stand-in hub."""
        self.program("engine", f"PYTHONPATH='{TESTS}' exec '{sys.executable}' -m standin.engine \"$@\"")
        self.env["STANDIN_LOG"] = str(self.folder / "engine.log")
        self.env["XDG_CACHE_HOME"] = str(self.folder / "cache")
        # Matplotlib would otherwise list the fonts again in each workspace.
        self.env.setdefault("MPLCONFIGDIR", matplotlib.get_cachedir())
        return self.with_machine().with_hub(hub).configure(engine={"python": "bin/engine"})

    def with_hub(self, hub):
        self.env |= {"HF_ENDPOINT": hub, "HF_HOME": str(self.folder / "hub"), "HF_HUB_DISABLE_XET": "1"}
        return self

    def start(self, *arguments, cores=4, **options):
        self.save_config()
        command = [sys.executable, "-m", "snakemake", *arguments, "--cores", str(cores), "--configfile", "my.yaml"]
        return subprocess.Popen(
            [*command, "--snakefile", self.root / "Snakefile"],
            **{
                "cwd": self.folder,
                "env": self.env,
                "stdout": subprocess.PIPE,
                "stderr": subprocess.STDOUT,
                "text": True,
            }
            | options,
        )

    def run(self, *arguments, succeeds=True, **options):
        process = self.start(*arguments, **options)
        output, _ = process.communicate()
        assert (process.returncode == 0) == succeeds, output[-6000:]
        return output

    def holdfast(self, *arguments):
        """The command itself, with no option added."""
        command = [Path(sys.executable).with_name("holdfast"), *arguments]
        return subprocess.run(command, cwd=self.folder, env=self.env, capture_output=True, text=True)

    def summary(self, study):
        return " ".join((self.folder / f"results/{study}/summary.txt").read_text().split())

    def save_config(self):
        (self.folder / "my.yaml").write_text(yaml.safe_dump(self.config, sort_keys=False))

    def table(self, study, name):
        return read_table(self.folder / f"results/{study}/tables/{name}.csv")

    def events(self, kind, of_canary=False):
        log = self.folder / "engine.log"
        events = map(json.loads, log.read_text().splitlines()) if log.exists() else []
        return [event for event in events if event["event"] == kind and (event["model"] == TINY.id) == of_canary]


def jobs(output):
    """The rules of the jobs that ran, each with its model if it has one."""
    blocks = re.findall(r"(?m)^(?:local)?rule (\S+):\n((?:    .*\n)+)", output)
    models = (re.search(r"wildcards: .*model=([^,\n]+)", body) for _, body in blocks)
    return {rule + (f":{model[1]}" if model else "") for (rule, _), model in zip(blocks, models, strict=True)}


def tables(study, *names):
    return [f"results/{study}/tables/{name}.csv" for name in names]


def bare(parent, *kept):
    """A study that extends this one with no figure, and of its tables and contrasts only these."""
    study = DEFAULTS.studies[parent]
    dropped = {part: {name: None for name in getattr(study, part) if name not in kept} for part in PARTS}
    return {"extends": parent, "paper": None, **dropped}


def unpacked(page):
    """A report's text, and that of the data which it holds compressed."""
    text = page.read_text()
    parts = re.findall(r'octet-stream">([^<]*)<', text)
    return text + "".join(gzip.decompress(base64.b64decode(part)).decode() for part in parts)


def copy_checkout(folder):
    for name in ("config", "envs", "profiles", "workflow"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "Snakefile", folder)


def forget_gpus():
    for lock in Path("/tmp").glob("holdfast-GPU-standin-*"):
        lock.unlink(missing_ok=True)
