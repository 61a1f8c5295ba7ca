"""The time that a batching engine takes over replies of very different lengths."""

import asyncio
import heapq
import random
import time
from collections import deque

# A reply's length is log-normal, in units of the mean, and is cut off at eight of those.
_SPREAD, _LONGEST = 0.8, 8
# In a full batch, each reply runs this many times slower than alone.
_CROWDING = 3


def length(seed):
    return min(_LONGEST, random.Random(seed).lognormvariate(-(_SPREAD**2) / 2, _SPREAD))


class Batch:
    """When full, it finishes a reply of mean length every `seconds`. Further requests queue."""

    def __init__(self, seconds, slots):
        self._seconds, self._slots = seconds, slots
        self._queue, self._running = deque(), []
        # How far any reply that has been running throughout would have come, and when that was.
        self._progress, self._at = 0.0, time.monotonic()
        self._timer = None

    def generate(self, length):
        self._catch_up()
        self._queue.append((length, done := asyncio.get_running_loop().create_future()))
        self._catch_up()
        return done

    def _catch_up(self):
        now = time.monotonic()
        while True:
            while self._queue and len(self._running) < self._slots:
                length, done = self._queue.popleft()
                heapq.heappush(self._running, (self._progress + length, id(done), done))
            crowding = 1 + (_CROWDING - 1) * len(self._running) / self._slots
            seconds_a_unit = self._seconds * self._slots * crowding / _CROWDING
            next_end = self._at + (self._running[0][0] - self._progress) * seconds_a_unit if self._running else None
            if not next_end or next_end > now:
                break
            (self._progress, _, done), self._at = heapq.heappop(self._running), next_end
            done.set_result(None)
        self._progress, self._at = self._progress + (now - self._at) / seconds_a_unit, now
        if self._timer:
            self._timer.cancel()
        self._timer = next_end and asyncio.get_running_loop().call_later(max(0.002, next_end - now), self._catch_up)
