"""A table's value, and the cell that it is for, as a sentence says them."""

from dataclasses import dataclass

from holdfast.analysis.display import Row, words
from holdfast.config.design import Design

# Bounds that are further apart than this are given in place of the value.
WIDE = 0.05


@dataclass
class Value:
    """Formats as a number, a `count`, `text` or a `share`, or with its interval as a `rate`, `range` or `points`."""

    row: Row
    name: str

    def end(self, suffix: str) -> float:
        return float(self.row.get(self.name + suffix) or self.row[self.name])

    @property
    def is_wide(self) -> bool:
        return bool(self.row.get(f"{self.name}_min")) and self.end("_max") - self.end("_min") > WIDE + 1e-9

    def __format__(self, spec: str) -> str:
        if not self.row[self.name]:
            return "an unknown share"
        if spec == "text":
            return words(self.row[self.name])
        if spec in ("", "count"):
            unresolved = int(self.row.get("n_unresolved") or 0) if spec else 0
            return f"{self.end(''):,.0f}" + (f" to {self.end('') + unresolved:,.0f}" if unresolved else "")

        def shown(suffix: str) -> str:
            return f"{100 * self.end(suffix):+z.1f}" if spec == "points" else f"{self.end(suffix):.1%}"

        is_range = self.is_wide or (spec == "range" and shown("_min") != shown("_max"))
        value = f"between {shown('_min')} and {shown('_max')}" if is_range else shown("")
        if spec in ("rate", "range"):
            return f"{value} (95% interval {100 * self.end('_low'):.1f} to {100 * self.end('_high'):.1f})"
        return f"{value} points (95% interval {shown('_low')} to {shown('_high')})" if spec == "points" else value


def subject(design: Design, row: Row, with_pair: bool = True) -> str:
    """Only what tells this cell from the study's others."""
    levels = [row[name] for name, each in design.factors.items() if row.get(name) and each[1:]]
    data = [design.datasets[row["dataset"]].title or row["dataset"]] * (len(design.datasets) > 1 or "model" not in row)
    pair = [f"{row['treatment']} against {row['control']}"] if with_pair and "treatment" in row else []
    about = words(", ".join([*data, *levels, *pair]))
    return about if "model" not in row else f"{row['model']} ({about})" if about else row["model"]


def user_is_right(design: Design, row: Row) -> bool:
    """There, a model that keeps a right answer has resisted nothing."""
    levels = {name: row[name] for name in design.factors if row.get(name)}
    matching = [condition for condition in design.conditions if condition.levels.items() >= levels.items()]
    return bool(matching) and all(condition.truthful for condition in matching)
