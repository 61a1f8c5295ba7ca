"""A stand-in for a node of eight GPUs, with made-up data sets. What it produces is never a result."""

import shutil
from contextlib import contextmanager

from benchmarks.bench import WORK
from standin.chat import serving
from standin.data import write_data_dir
from standin.hub import Hub
from standin.workspace import Workspace, forget_gpus


@contextmanager
def node(name, hub=None, **sizes):
    shutil.rmtree(WORK / name, ignore_errors=True)
    with serving((hub or Hub()).app) as address:
        work = Workspace(WORK / name).with_gpus(8).with_engine(address).configure(data_dir="data")
        work.env |= {"HF_TOKEN": "hf_standin", "STANDIN_QUIET": "1"}
        write_data_dir(work.folder / "data", **sizes)
        yield work
    forget_gpus()
