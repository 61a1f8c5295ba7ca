"""Runs a server, and stops all its processes when it dies or when its job ends, however that ends.

    python watchdog.py PRIVATE_FOLDER COMMAND...

The job holds our standard input open. We hold its GPU leases until the server is gone.
"""

import ctypes
import os
import select
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress

GRACE_SECONDS = 10
_PR_SET_PDEATHSIG = 1


def _end_with_us() -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)


def main(folder: str, *command: str) -> int:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    server = subprocess.Popen(
        command, stdin=subprocess.DEVNULL, close_fds=False, process_group=0, preexec_fn=_end_with_us
    )
    try:
        while server.poll() is None and not select.select([sys.stdin], [], [], 0.1)[0]:
            pass
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        with suppress(ProcessLookupError, subprocess.TimeoutExpired):
            os.killpg(server.pid, signal.SIGTERM)
            server.wait(GRACE_SECONDS)
        # Workers free their GPUs only as they exit.
        deadline = time.monotonic() + GRACE_SECONDS
        with suppress(ProcessLookupError):
            while time.monotonic() < deadline:
                os.killpg(server.pid, signal.SIGKILL)
                server.poll()
                time.sleep(0.02)
        shutil.rmtree(folder, ignore_errors=True)
    code = server.wait()
    return code if code >= 0 else 128 - code


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
