import gc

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


def pytest_collection_finish():
    # statsmodels collects garbage in each Holm correction, which would go through all that the tests import.
    gc.freeze()


def pytest_sessionfinish(session):
    if not hasattr(session.config, "workerinput"):
        forget_gpus()
