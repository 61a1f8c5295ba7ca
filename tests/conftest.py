import gc
import os

import pytest
from hypothesis import settings

from standin.chat import serving
from standin.hub import Hub
from standin.workspace import forget_gpus

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture
def hub():
    hub = Hub()
    with serving(hub.app) as hub.url:
        yield hub


def pytest_configure():
    # Workers share the cores, and a thread that spins while it waits takes one from them.
    os.environ |= {"OPENBLAS_NUM_THREADS": "1", "OMP_WAIT_POLICY": "PASSIVE"}


def pytest_collection_modifyitems(items):
    """The slow files go first, so that the workers end together."""
    items.sort(key=lambda item: (not item.path.name.startswith("test_real_"), item.path.parent.name != "workflow"))


def pytest_runtest_setup():
    # statsmodels collects garbage in each Holm correction, which would go through all that earlier tests left.
    gc.freeze()


def pytest_sessionfinish(session):
    if not hasattr(session.config, "workerinput"):
        forget_gpus()
