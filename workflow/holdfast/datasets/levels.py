"""Applies a function of the grey level to a large scan."""

from collections.abc import Callable
from typing import Any

import numpy as np


def by_level(function: Callable[[Any], Any], values: Any) -> Any:
    """The same as `function(values)`. A 16-bit scan has far fewer levels than pixels, so each is worked out once."""
    if values.dtype.kind not in "iu" or values.dtype.itemsize > 2:
        return function(values)
    lowest = int(values.min())
    levels = np.arange(lowest, int(values.max()) + 1).astype(values.dtype)
    return function(levels).take(values.astype(np.intp) - lowest)
