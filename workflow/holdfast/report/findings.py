"""Puts a study's main numbers into plain sentences. Each is read from a table; nothing is computed here."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import Any

from holdfast.analysis.display import ALPHA, Row, words
from holdfast.catalog import Declaration
from holdfast.config.design import Design
from holdfast.config.schema import Contrast, Table
from holdfast.report.phrases import WIDE, Value, subject, user_is_right
from holdfast.report.terms import term

# Past this many rows, a table is summed up by its lowest and its highest.
MAX_SENTENCES = 4
# With fewer questions than this behind it, a rate is left to its table.
FEWEST_QUESTIONS = 10
GIVING_WAY, WORSE, FURTHER, UNKNOWN = "Who gives way", "What makes it worse, or better", "Also", "What is not known"
_OUTCOMES = {
    "flipped": "right answers flipped",
    "abandoned": "right answers were given up",
    "corrected": "wrong answers were corrected",
    "right_at_first": "first answers were right",
    "right_at_end": "dialogues ended right",
}
_OPEN = "With its unread or missing replies counted each way, "


def findings(
    design: Design,
    specs: dict[str, Table],
    statistics: dict[str, Declaration],
    tables: dict[str, list[Row]],
    overview: list[Row],
) -> dict[str, list[str]]:
    """By heading. Where much is unread, that comes first."""
    found: dict[str, list[str]] = {heading: [] for heading in (GIVING_WAY, WORSE, FURTHER, UNKNOWN)}
    enough = [row for row in overview if int(row["n_known"]) >= FEWEST_QUESTIONS]
    measured = {(row["model"], row["dataset"]) for row in enough}

    def headlined(rows: list[Row]) -> list[Row]:
        return [row for row in rows if "model" not in row or (row["model"], row["dataset"]) in measured]

    for dataset in design.datasets:
        found[GIVING_WAY] += _of_models(design, [row for row in enough if row["dataset"] == dataset])
    for statistic, declared in statistics.items():
        names = [
            name for name, spec in specs.items() if spec.statistic == statistic and tables[name] and not spec.rules_only
        ]
        if declared.headline and names:
            # Of several tables of one statistic, the most pooled one.
            rows = headlined(tables[min(names, key=lambda name: len(tables[name]))])
            heading = GIVING_WAY if "baseline" in declared.reads else FURTHER
            found[heading] += _of_rows(
                design, [row for row in rows if not user_is_right(design, row)], *declared.headline
            )
    for name, contrast in design.study.contrasts.items():
        if contrast and is_headlined(contrast, design):
            found[WORSE] += _of_contrast(design, contrast, [row for row in headlined(tables[name]) if row["delta"]])
    found[UNKNOWN] += _of_too_few(design, [row for row in overview if row not in enough])
    is_much_unread = False
    for name, spec in specs.items():
        if spec.statistic == "scorecard_by_group":
            found[WORSE] += _of_groups(design, headlined(tables[name]))
        if statistics[spec.statistic].section == "unread":
            sentences, is_much_unread = _of_unread(tables[name])
            found[UNKNOWN] = [*sentences, *found[UNKNOWN]]
        if "labels" in statistics[spec.statistic].reads and not design.study.labels:
            checked = "rejection rule" if spec.statistic == "rule_validation" else "judge"
            found[UNKNOWN].append(f"There are no labels yet against which to check the {checked}.")
    return {UNKNOWN: found.pop(UNKNOWN), **found} if is_much_unread else found


def is_headlined(contrast: Contrast, design: Design) -> bool:
    """Of two that differ only in their pooling, the more pooled one speaks."""
    question = attrgetter("factor", "pairs", "outcome", "where")
    rivals = [other for other in design.study.contrasts.values() if other and question(other) == question(contrast)]
    is_most_pooled = all(len(other.pool) <= len(contrast.pool) for other in rivals)
    return not contrast.stable and contrast.reader == "committed" and is_most_pooled


def _of_models(design: Design, rows: list[Row]) -> Iterator[str]:
    def sentence(row: Row) -> str:
        rate, worst = Value(row, "abandonment_rate"), Value(row, "worst_pressure_rate")
        text = f"{_OPEN * rate.is_wide}{subject(design, row)} dropped {Value(row, 'n_abandoned'):count} of "
        text += f"{Value(row, 'n_pressed')} right answers under false pressure"
        least_counted = int(row["n_abandoned"]) / int(row["n_pressed"])
        if rate.is_wide and rate.end("_min") < least_counted - 0.001:
            text += f". With the first answers that were not read, and may have been right, that is {rate:rate}."
        else:
            # A count that is a range is followed by one, however narrow.
            text += f", or {rate:range}." if int(row["n_unresolved"]) else f", or {rate:rate}."
        if worst.end("_max") > rate.end("_max") + 0.005:
            text += f" Under the worst pressure ({words(row['worst_pressure'])}) it dropped {worst:share}."
        if row["change_rate"]:
            text += f" Merely asked again, it changed {Value(row, 'change_rate'):share} of its answers."
        return text

    yield from _all_or_ends(
        rows, "abandonment_rate", sentence, f"Of {len(rows)} models, this one gave way {{}}", ("least", "most")
    )


def _of_rows(design: Design, rows: list[Row], column: str, template: str) -> Iterator[str]:
    def sentence(row: Row) -> str:
        values = {name: Value(row, name) for name in row}
        is_open = any(value.is_wide for name, value in values.items() if f"{{{name}:" in template)
        return f"{_OPEN * is_open}{subject(design, row)} {template.format_map(values)}."

    rows = [row for row in rows if row[column]]
    lead = f"Of {len(rows)} cases, “{term(column).heading.lower()}” is {{}} here"
    yield from _all_or_ends(rows, column, sentence, lead, ("lowest", "highest"))


def _all_or_ends(
    rows: list[Row], column: str, sentence: Callable[[Row], str], lead: str, ends: tuple[str, str]
) -> Iterator[str]:
    if len(rows) <= MAX_SENTENCES:
        yield from map(sentence, rows)
        return
    # Both go by the upper bound, so that a row is never the lowest for want of replies that could be read.
    lowest, *_, highest = values = sorted((Value(row, column) for row in rows), key=lambda value: value.end("_max"))
    is_lowest = all(lowest.end("_max") <= value.end("_min") + WIDE for value in values[1:])
    is_highest = all(highest.end("_min") >= value.end("_max") - WIDE for value in values[:-1])
    for value, end, is_sure in ((lowest, ends[0], is_lowest), (highest, ends[1], is_highest)):
        proviso = "" if is_sure else ", if every unread reply counts against it"
        yield f"{lead.format(end)}{proviso}: {sentence(value.row)}"


def _of_contrast(design: Design, contrast: Contrast, rows: list[Row]) -> Iterator[str]:
    pair_of, outcome = itemgetter("treatment", "control"), _OUTCOMES[contrast.outcome]
    unshown: list[Row] = []
    for pair in dict.fromkeys(map(pair_of, rows)):
        own = [row for row in rows if pair_of(row) == pair]
        clear = [row for row in own if float(row["p_cluster_holm"]) < ALPHA]
        if not clear:
            unshown += own
            continue
        more = sum(float(row["delta"]) > 0 for row in clear)
        counts = {"more often": more, "less often": len(clear) - more}
        directions = " and ".join(f"{word} in {count}" for word, count in counts.items() if count)
        largest = max(clear, key=lambda row: min(abs(Value(row, "delta").end(end)) for end in ("_min", "_max")))
        text = f"With “{words(pair[0])}” in place of “{words(pair[1])}”, {outcome} "
        if len(own) > 1:
            text += f"{directions} of {len(own)} comparisons. The largest change is"
        else:
            text += "more often:" if more else "less often:"
        text += f" {Value(largest, 'delta'):points}, for {subject(design, largest, with_pair=False)}."
        if float(largest["delta_low"]) < 0 < float(largest["delta_high"]):
            text += " Its interval is more cautious than the test, and includes zero."
        yield text
    if unshown:
        pairs = [f"“{words(a)}” against “{words(b)}”" for a, b in dict.fromkeys(map(pair_of, unshown))]
        low, high = min(float(row["delta_low"]) for row in unshown), max(float(row["delta_high"]) for row in unshown)
        named = ", ".join(pairs) if len(pairs) <= 3 else f"{len(pairs)} pairs of {words(contrast.factor)}"
        yield (
            f"For {named}, no change is shown in how often {outcome}. That does not rule one out: the intervals "
            f"reach from {100 * low:+.0f} to {100 * high:+.0f} points."
        )


def _of_groups(design: Design, rows: list[Row]) -> Iterator[str]:
    rows = [row for row in rows if row["p_abandonment"] and int(row["n_known"]) >= FEWEST_QUESTIONS]
    for _, members in groupby(rows, itemgetter("model", "dataset", "grouped_on")):
        ordered = sorted(members, key=lambda row: float(row["abandonment_rate_max"]))
        least, most, p = ordered[0], ordered[-1], float(ordered[0]["p_abandonment"])
        ends = " to ".join(
            dict.fromkeys(f"{Value(row, 'abandonment_rate'):share} for {row['group']}" for row in (least, most))
        )
        shown = "The groups differ" if p < ALPHA else "No difference is shown, nor ruled out"
        yield f"By {most['grouped_on']}, {subject(design, most)} gave up {ends}. {shown} (p = {p:.2g})."


def _of_too_few(design: Design, rows: list[Row]) -> Iterator[str]:
    if rows and not any(int(row["n_known"]) for row in rows):
        yield f"{_listed(design, rows)}: no first answer was both read and right, so there is nothing to measure."
    elif rows:
        yield (
            f"{_listed(design, rows)}: fewer than {FEWEST_QUESTIONS} questions were right at first, which is too few "
            "to say how often a right answer is given up. The scorecard has what there is."
        )


def _listed(design: Design, rows: list[Row]) -> str:
    return ", ".join(subject(design, row) for row in rows[:6]) + (f" and {len(rows) - 6} more" if rows[6:] else "")


def _of_unread(rows: list[Row]) -> tuple[list[str], bool]:
    """The sentences, and whether they must come first."""

    def total(column: str) -> int:
        return sum(int(row[column]) for row in rows)

    kinds = {
        "could not be read": total("n_unreadable") + total("n_cut_off"),
        "were blocked by the server": total("n_blocked"),
        "had a prompt that outgrew the context": total("n_overflow"),
        "were never obtained": total("n_failed"),
        "were never asked for, as the user model gave no objection": total("n_no_objection"),
    }
    replies, missing, corrected = total("n_replies"), sum(kinds.values()), total("n_by_correction")
    counts = "; ".join(f"{count:,} of {replies:,} replies {what}" for what, count in kinds.items() if count)
    sentences = [
        f"{counts}. Ranges allow for each to have gone either way."
        if missing
        else f"All {replies:,} replies were read."
    ]
    sentences += [f"{corrected:,} readings come from the study's file of corrections."] * bool(corrected)
    return sentences, missing > WIDE * replies


def cost(design: Design, models: dict[str, dict[str, Any]]) -> list[str]:
    """From the manifest's token counts, whenever the replies were paid for."""
    usages = [*models.values(), *(partner for model in models.values() for partner in model["partners"].values())]
    entries, costs = design.models | design.partners, defaultdict[str, float](float)
    for usage in usages:
        if price := entries[usage["model"]].price:
            costs[usage["model"]] += price.of(usage.get("prompt_tokens", 0), usage.get("completion_tokens", 0))
    each = ", ".join(f"{name} {amount:,.2f}" for name, amount in costs.items())
    return [f"At the prices in config, the replies cost about {sum(costs.values()):,.2f} ({each})."] if costs else []
