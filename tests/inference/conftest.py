import asyncio
from itertools import count

import pytest

from holdfast.inference import policy


@pytest.fixture
def waits(monkeypatch):
    """The policy's waits pass at once, on a clock of its own."""
    waits, ticks = [], count()

    async def wait(self, seconds):
        waits.extend([seconds] * bool(seconds))
        await asyncio.sleep(0)
        if self._cause:
            raise self._cause

    monkeypatch.setattr(policy.Policy, "_wait", wait)
    monkeypatch.setattr(policy, "monotonic", lambda: 1 + sum(waits) + next(ticks) * 1e-6)
    return waits
