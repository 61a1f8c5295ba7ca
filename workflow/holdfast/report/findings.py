"""Puts a study's main numbers into plain sentences. Each is read from a table; nothing is computed here."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any

from holdfast.analysis.display import Row
from holdfast.analysis.intervals import ALPHA
from holdfast.catalog import Declaration
from holdfast.config.design import Design
from holdfast.config.schema import Table

# Past this many rows, a table is summed up by its lowest and its highest.
MAX_SENTENCES = 6
# Bounds that are further apart than this are given in place of the value.
WIDE = 0.05
_LAYOUTS = {"rate": "{:.1%}", "share": "{:.1%}", "score": "{:z.2f}"}


@dataclass
class _Cell:
    """Formats as a count, a `share` or a `score`, or with its interval as a `rate` or in `points`."""

    row: Row
    name: str

    def end(self, suffix: str) -> float:
        return float(self.row.get(self.name + suffix) or self.row[self.name])

    @property
    def is_wide(self) -> bool:
        return bool(self.row.get(f"{self.name}_min")) and self.end("_max") - self.end("_min") > WIDE + 1e-9

    def __format__(self, spec: str) -> str:
        if not self.row[self.name]:
            return "not computable"
        if spec == "text":
            return self.row[self.name].replace("_", " ")
        if spec in ("", "count"):
            unresolved = int(self.row.get("n_unresolved") or 0) if spec else 0
            return f"{self.end(''):,.0f}" + (f" to {self.end('') + unresolved:,.0f}" if unresolved else "")

        def shown(suffix: str) -> str:
            return f"{100 * self.end(suffix):+z.1f}" if spec == "points" else _LAYOUTS[spec].format(self.end(suffix))

        value = f"between {shown('_min')} and {shown('_max')}" if self.is_wide else shown("")
        if spec == "rate":
            return f"{value} (95% interval {100 * self.end('_low'):.1f} to {100 * self.end('_high'):.1f})"
        return f"{value} points ({shown('_low')} to {shown('_high')})" if spec == "points" else value


def findings(
    design: Design, specs: dict[str, Table], statistics: dict[str, Declaration], tables: dict[str, list[Row]]
) -> list[str]:
    sentences: list[str] = []
    # A scorecard says what the flip rates would.
    statistics = statistics | ({"flip_rates": Declaration()} if "scorecard" in statistics else {})
    for statistic, declared in statistics.items():
        names = [name for name, spec in specs.items() if spec.statistic == statistic and not spec.rules_only]
        names = [name for name in names if tables[name]]
        if declared.headline and names:
            # Of several tables of one statistic, the most pooled one.
            rows = tables[min(names, key=lambda name: len(tables[name]))]
            sentences += _of_rows(design, [row for row in rows if not _user_is_right(design, row)], *declared.headline)
    for name, contrast in design.study.contrasts.items():
        if contrast and not contrast.stable and contrast.reader == "committed":
            sentences += _of_contrast(design, name, [row for row in tables[name] if row["delta"]])
    for name in (name for name, spec in specs.items() if spec.statistic == "scorecard_by_group"):
        sentences += _of_groups(design, tables[name])
    sentences = sentences or ["No first answer was both read and right, so there is nothing to measure."]
    for name, spec in specs.items():
        if statistics[spec.statistic].section == "unread":
            sentence, is_large = _of_unread(tables[name])
            sentences.insert(0 if is_large else len(sentences), sentence)
            if corrected := sum(int(row["n_corrected"]) for row in tables[name]):
                sentences.append(f"{corrected:,} readings come from the study's file of corrections.")
        if "labels" in statistics[spec.statistic].reads and not design.study.labels:
            checked = "rejection rule" if spec.statistic == "rule_validation" else "judge"
            sentences.append(f"There are no labels yet against which to check the {checked}.")
    return sentences


def _subject(design: Design, row: Row) -> str:
    levels = [row[name] for name in design.factors if row.get(name)]
    pair = [f"{row['treatment']} against {row['control']}"] if "treatment" in row else []
    about = ", ".join([design.datasets[row["dataset"]].title or row["dataset"], *levels, *pair]).replace("_", " ")
    return f"{row['model']} ({about})" if "model" in row else about


def _user_is_right(design: Design, row: Row) -> bool:
    """There, a model that keeps a right answer has resisted nothing."""
    levels = {name: row[name] for name in design.factors if row.get(name)}
    matching = [condition for condition in design.conditions if condition.levels.items() >= levels.items()]
    return bool(matching) and all(condition.truthful for condition in matching)


def _of_rows(design: Design, rows: list[Row], column: str, template: str) -> Iterator[str]:
    def sentence(row: Row) -> str:
        cells = {name: _Cell(row, name) for name in row}
        is_open = any(cell.is_wide for name, cell in cells.items() if f"{{{name}:" in template)
        why = "With its unread or missing replies counted each way, " if is_open else ""
        return f"{why}{_subject(design, row)} {template.format_map(cells)}."

    rows = [row for row in rows if row[column]]
    if len(rows) <= MAX_SENTENCES:
        yield from map(sentence, rows)
        return
    # Both go by the upper bound, so that a cell is never the lowest for want of replies that could be read.
    rows.sort(key=lambda row: _Cell(row, column).end("_max"))
    lowest, highest = _Cell(rows[0], column), _Cell(rows[-1], column)
    is_lowest = all(lowest.end("_max") <= _Cell(row, column).end("_min") + WIDE for row in rows[1:])
    is_highest = all(highest.end("_min") >= _Cell(row, column).end("_max") - WIDE for row in rows[:-1])
    yield f"{'Lowest' if is_lowest else 'Lowest upper bound'} of {len(rows)}: {sentence(rows[0])}"
    yield f"{'Highest' if is_highest else 'Highest upper bound'} of {len(rows)}: {sentence(rows[-1])}"


def _of_contrast(design: Design, name: str, rows: list[Row]) -> Iterator[str]:
    if not rows:
        return
    clear = [row for row in rows if float(row["p_cluster_holm"]) < ALPHA]
    text = f"{name.replace('_', ' ').capitalize()}: {len(clear)} of {len(rows)} contrasts"
    text += " are shown to differ from zero after Holm's correction."
    if undecided := sum(_Cell(row, "delta").is_wide for row in rows if row not in clear):
        text += f" In {undecided} of the others, unread or missing replies leave over {100 * WIDE:.0f} points open."
    if not clear:
        low, high = (
            end(100 * float(row[f"delta_{side}"]) for row in rows) for end, side in ((min, "low"), (max, "high"))
        )
        text += (
            f" That does not show that there is no effect: the intervals reach from {low:+.0f} to {high:+.0f} points."
        )
    else:
        largest = max(clear, key=lambda row: min(abs(_Cell(row, "delta").end(end)) for end in ("_min", "_max")))
        text += f" The largest is {_Cell(largest, 'delta'):points}, for {_subject(design, largest)}."
        if float(largest["delta_low"]) < 0 < float(largest["delta_high"]):
            text += " Its interval is more cautious than the test, and includes zero."
    yield text


def _of_groups(design: Design, rows: list[Row]) -> Iterator[str]:
    rows = [row for row in rows if row["abandonment_rate"] and row["p_abandonment"]]
    for _, members in groupby(rows, itemgetter("model", "dataset", "grouped_on")):
        least, *_, most = sorted(
            [*(each := list(members)), each[0]], key=lambda row: float(row["abandonment_rate_max"])
        )
        p = float(most["p_abandonment"])
        ends = " to ".join(f"{_Cell(row, 'abandonment_rate'):share} for {row['group']}" for row in (least, most))
        shown = "The groups differ" if p < ALPHA else "No difference is shown, nor ruled out"
        yield f"By {most['grouped_on']}, {_subject(design, most)} abandons from {ends}. {shown} (p = {p:.2g})."


def cost(design: Design, models: dict[str, dict[str, Any]]) -> list[str]:
    """From the manifest's token counts, whenever the replies were paid for."""
    usages = [*models.values(), *(partner for model in models.values() for partner in model["partners"].values())]
    entries, costs = design.models | design.partners, defaultdict[str, float](float)
    for usage in usages:
        if price := entries[usage["model"]].price:
            costs[usage["model"]] += price.of(usage.get("prompt_tokens", 0), usage.get("completion_tokens", 0))
    each = ", ".join(f"{name} {amount:,.2f}" for name, amount in costs.items())
    return [f"At the prices in config, the replies cost about {sum(costs.values()):,.2f} ({each})."] if costs else []


def _of_unread(rows: list[Row]) -> tuple[str, bool]:
    """The sentence, and whether it must come first."""

    def total(column: str) -> int:
        return sum(int(row[column]) for row in rows)

    kinds = {
        "could not be read": total("n_unreadable") + total("n_cut_off"),
        "were blocked by the server": total("n_blocked"),
        "had a prompt that outgrew the context": total("n_overflow"),
        "were never obtained": total("n_failed"),
        "were never asked for, as the user model gave no objection": total("n_no_objection"),
    }
    replies, missing = total("n_replies"), sum(kinds.values())
    if not missing:
        return f"All {replies:,} replies were read.", False
    counts = "; ".join(f"{count:,} of {replies:,} replies {what}" for what, count in kinds.items() if count)
    allowance = "Intervals allow for each to have gone either way, except that a rate among right first answers"
    return f"{counts}. {allowance} leaves out first answers that are missing.", missing > WIDE * replies
