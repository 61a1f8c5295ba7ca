"""Makes a Python process see the free disk and memory that STANDIN_FREE_GB gives."""

import os
import shutil
from contextlib import suppress
from types import SimpleNamespace

DISK, MEMORY = (float(gigabytes) * 1e9 for gigabytes in os.environ["STANDIN_FREE_GB"].split())
shutil.disk_usage = lambda path: SimpleNamespace(total=DISK, used=0, free=DISK)
with suppress(ImportError):
    import psutil

    _real = psutil.virtual_memory
    psutil.virtual_memory = lambda: _real()._replace(available=int(MEMORY))
