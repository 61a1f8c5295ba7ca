"""A stand-in for a node of eight GPUs, with made-up data sets. What it produces is never a result."""

import shutil
import time
from contextlib import contextmanager

from benchmarks.bench import WORK
from standin.chat import serving
from standin.data import write_data_dir
from standin.hub import Hub
from standin.workspace import Workspace, forget_gpus


@contextmanager
def node(name, **sizes):
    shutil.rmtree(WORK / name, ignore_errors=True)
    with serving(Hub().app) as hub:
        work = Workspace(WORK / name).with_gpus(8).with_engine(hub).configure(data_dir="data")
        work.env |= {"HF_TOKEN": "hf_standin", "STANDIN_QUIET": "1"}
        write_data_dir(work.folder / "data", **sizes)
        yield work
    forget_gpus()


def timed(work, *arguments):
    start = time.time()
    work.run(*arguments, "--resources", "gpu=8", cores="all")
    return time.time() - start
