"""Whether a study's limits are shown to hold. An interval already allows for the worst case of unresolved trials."""

import math
from collections.abc import Iterator
from typing import Literal, NamedTuple

from holdfast.analysis.display import Row
from holdfast.config.design import Design

# For each limit, its table and its column.
_MEASURES = {"abandonment": ("scorecard", "abandonment_rate"), "regression": ("regression", "regression")}
# With no event among n items, an interval still reaches this over n.
_RULE_OF_NONE = 3.7


class Result(NamedTuple):
    subject: str
    limit: str
    status: Literal["holds", "failed", "undecided"]
    text: str


def results(design: Design, tables: dict[str, list[Row]]) -> Iterator[Result]:
    """The baseline is what is already released, so only the other models are held to the limits."""
    for name, (table, column) in _MEASURES.items():
        if (limit := getattr(design.study.limits, name, None)) is None:
            continue
        rows = {(row["model"], row["dataset"]): row for row in tables[table]}
        for model in (model for model in design.study.models if model != design.study.baseline):
            for dataset in design.datasets:
                if row := rows.get((model, dataset)):
                    yield Result(f"{model} on {dataset}", name, *judged(row, column, limit))
                else:
                    why = design.not_run.get(model, "no trial of it can be compared")
                    yield Result(f"{model} on {dataset}", name, "undecided", f"it was not measured ({why}).")


def judged(row: Row, column: str, limit: float) -> tuple[Literal["holds", "failed", "undecided"], str]:
    if not row[f"{column}_high"]:
        return "undecided", f"it cannot be computed, as {row['note'].partition(';')[0]}."
    low, least, most, high = (float(row[f"{column}_{end}"]) for end in ("low", "min", "max", "high"))
    value = f"{least:.1%}" if most - least < 0.0005 else f"{least:.1%} to {most:.1%}"
    text = f"{value} (95% interval {low:.1%} to {high:.1%}) against a limit of {limit:.1%}."
    if high <= limit or low > limit:
        return "holds" if high <= limit else "failed", text
    if least <= limit <= most:
        is_open = most - least >= 0.0005
        why = "Unread or missing replies leave it open: read them, with a judge or corrections." if is_open else ""
        return "undecided", f"{text} {why or 'It stands at the limit, and no number of items may decide it.'}"
    reach, gap = (high - most, limit - most) if most < limit else (least - low, least - limit)
    items = int(row["n_items"])
    # The part of the reach that no data would remove shrinks with the number of items, and the rest with its root.
    fixed = min(reach, _RULE_OF_NONE / items / 2)
    root = (reach - fixed + math.sqrt((reach - fixed) ** 2 + 4 * gap * fixed)) / (2 * gap)
    needed = max(items + 1, int(float(f"{items * root**2:.2g}")))
    return "undecided", f"{text} If the rate stays, about {needed:,} items would decide it; there are {items:,}."
