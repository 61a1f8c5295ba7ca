"""A table as the page shows it: its main columns, shares in percent, and for each count the way to its dialogues."""

from typing import NamedTuple
from urllib.parse import urlencode

from holdfast.analysis import display
from holdfast.analysis.display import Row
from holdfast.catalog import Declaration
from holdfast.config.design import PLAIN, Design
from holdfast.config.schema import Contrast, Table, Where, listed
from holdfast.report.terms import Term, term

MAX_ROWS = 600
_NAMES = ("model", "dataset", "key", "round", "treatment", "control", "grouped_on", "group")
_ELIGIBLE = {"flipped": "correct", "abandoned": "correct", "corrected": "wrong"}


class Cell(NamedTuple):
    text: str
    interval: str
    # For sorting.
    value: str
    link: str | None


class Column(NamedTuple):
    term: Term
    is_main: bool


class Shown(NamedTuple):
    name: str
    caption: str
    columns: list[Column]
    rows: list[list[Cell]]
    total: int


def shown(name: str, spec: Table, declared: Declaration, rows: list[Row], design: Design) -> Shown:
    first_with_note = [row for row in rows if row.get("note")][:1]
    names, _ = display.shown(rows[:1] + first_with_note)
    levels = [level for each in design.factors.values() for level in each]
    contrast = design.study.contrasts.get(name) if spec.statistic == "contrast" else None

    def is_main(column: str) -> bool:
        values = {row[column] for row in rows}
        if column in (*_NAMES, *design.factors):
            return column in ("model", "treatment", "control") or len(values) > 1
        return (column in declared.main and values != {""}) if declared.main else column != "note"

    def cell(row: Row, column: Column, name: str) -> Cell:
        is_name = name in (*_NAMES, *design.factors) or (name == "worst_pressure")
        text, interval = (display.words(row[name]), "") if is_name else _number(row, name, column.term)
        if name == "dataset" and row[name] in design.datasets:
            text = design.datasets[row[name]].title or text
        tags = _pair_tags(row, name, contrast) if contrast else declared.links.get(name)
        has_link = tags is not None and row[name] != "" and not spec.rules_only
        return Cell(
            text, interval, row[name], _address(row, name, tags or [], spec, contrast, design) if has_link else None
        )

    columns = [Column(term(name, design.factors, levels), is_main(name)) for name in names]
    cells = [[cell(row, *pair) for pair in zip(columns, names, strict=True)] for row in rows[:MAX_ROWS]]
    return Shown(name, spec.caption, columns, cells, len(rows))


def _number(row: Row, name: str, meaning: Term) -> tuple[str, str]:
    if not (meaning.is_share and (row.get(f"{name}_low") or name == "share_unread")):
        text = display.cell(row, name)
        if not row.get(f"{name}_low"):
            return text, ""
        value, _, interval = text.partition(" [")
        return value, interval.removesuffix("]").replace(", ", " to ")

    def percent(*columns: str) -> str:
        return " to ".join(dict.fromkeys(f"{100 * float(row[column]):z.1f}" for column in columns if row.get(column)))

    unit = "" if "points" in meaning.meaning or "minus" in meaning.meaning else "%"
    return (percent(f"{name}_min", f"{name}_max") or percent(name)) + unit, percent(f"{name}_low", f"{name}_high")


def _pair_tags(row: Row, column: str, contrast: Contrast) -> list[str] | None:
    if contrast.stable or contrast.reader != "committed" or contrast.outcome not in _ELIGIBLE:
        return [] if column == "delta" else None
    if column in ("n_pairs", "delta"):
        return [_ELIGIBLE[contrast.outcome]]
    return [contrast.outcome] if column.startswith(("only_", "rate_")) else None


def _address(row: Row, column: str, tags: list[str], spec: Table, contrast: Contrast | None, design: Design) -> str:
    """The explorer's filters. A name may come several times: any of its values will do, but every tag must."""
    chosen: Where = spec.where | (contrast.where if contrast else {})
    chosen |= {name: row[name] for name in ("model", "dataset", "key", *design.factors) if row.get(name)}
    tags = [tag.format_map(row) for tag in tags]
    if row.get("group"):
        # Less the apostrophe that guards it in a spreadsheet.
        group = row["group"].removeprefix("'")
        tags.append(f"{row['grouped_on']}: {group}")
    if chosen.get("nudge") == PLAIN:
        del chosen["nudge"]
        tags = [f"first {tag}" for tag in tags]
    further = []
    if contrast:
        arms = [row["treatment"], row["control"]]
        is_control = column in ("rate_control", "only_control", f"only_{row['control']}")
        own, other = reversed(arms) if is_control else arms
        chosen[contrast.factor] = arms if column in ("n_pairs", "delta") else own
        if column.startswith("only_"):
            further = [("unlike", f"{contrast.factor}={other}"), ("of", row[column])]
    pairs = [(f"f.{name}", value) for name, values in chosen.items() for value in listed(values)]
    return "#" + urlencode([*pairs, *(("tag", tag) for tag in tags), *further, ("view", "dialogues")])
