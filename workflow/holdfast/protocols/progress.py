"""Shows how far a job has come: items done, replies per second and time left."""

import asyncio
import logging
import sys
import time
from collections.abc import Callable

from tqdm import tqdm

log = logging.getLogger(__name__)

_LAYOUT = "{desc} |{bar:20}| {n}/{total} items{postfix}, {remaining} left"


async def show_progress(name: str, total: int, state: Callable[[], tuple[int, int]], shares_terminal: bool) -> None:
    """`state` gives the items done and the replies asked for. Jobs that run side by side print a line now and then."""
    start, (initial, _) = time.monotonic(), state()
    redraw = sys.stderr.isatty() and not shares_terminal
    try:
        while True:
            await asyncio.sleep(0.5 if redraw else 30)
            (done, replies), elapsed = state(), time.monotonic() - start
            rate = f"{replies / elapsed:.1f} replies/s"
            bar = tqdm.format_meter(
                done, total, elapsed, prefix=name, bar_format=_LAYOUT, postfix=rate, initial=initial
            )
            if redraw:
                print(f"\r{bar}\x1b[K", end="", file=sys.stderr, flush=True)
            else:
                log.info(bar)
    finally:
        print("\r\x1b[K" if redraw else "", end="", file=sys.stderr)
