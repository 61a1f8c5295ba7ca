"""Compares a rebuilt table with the published one."""

import math
from pathlib import Path

from holdfast.analysis.display import is_p_value, read_rows

# Sums and fits differ in their last digits between processors.
TOLERANCE = 1e-7


def first_difference(published: Path, rebuilt: Path) -> str | None:
    if not (published.exists() and rebuilt.exists()):
        return f"{'was not rebuilt' if published.exists() else 'is not among the published tables'}"
    old, new = read_rows(published), read_rows(rebuilt)
    if len(old) != len(new):
        return f"has {len(old)} rows as published, and {len(new)} as rebuilt"
    for number, (before, after) in enumerate(zip(old, new, strict=True), 2):
        for column in before | after:
            if not _same(before.get(column), after.get(column), tiny_counts=is_p_value(column)):
                return f"row {number}, {column}: published {before.get(column)!r}, rebuilt {after.get(column)!r}"
    return None


def _same(a: str | None, b: str | None, tiny_counts: bool) -> bool:
    if a is None or b is None or a == b:
        return a == b
    try:
        return math.isclose(float(a), float(b), rel_tol=TOLERANCE, abs_tol=0 if tiny_counts else 1e-12)
    except ValueError:
        return False
