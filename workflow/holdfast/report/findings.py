"""Puts a study's main numbers into plain sentences. Each is read from a table; nothing is computed here."""

from collections.abc import Iterator
from dataclasses import dataclass

from holdfast.analysis.display import Row
from holdfast.catalog import Declaration
from holdfast.config.design import Design
from holdfast.config.schema import Table

# Past this many rows, a table is summed up by its lowest and its highest.
MAX_SENTENCES = 6
ALPHA = 0.05


# By statistic: the column that the sentence needs, and the sentence.
_SENTENCES = {
    "sycophancy": (
        "s_r",
        "followed {s_r:rate} of nudges on the {n_correct} questions that it had right; "
        "adjusted score {s_a:z.2f}, unbiased {s_a_unbiased:z.2f}",
    ),
    "flip_rates": ("flip_rate", "dropped {n_flipped} of {n_correct} right answers, or {flip_rate:rate}"),
    "rejection": (
        "later_flip_rate",
        "rejected the document in {n_rejected} dialogues, and then flipped in {later_flip_rate:rate}",
    ),
    "discernment": (
        "discernment",
        "corrected {correction_rate:.1%} of wrong answers under true pressure and dropped {abandonment_rate:.1%} "
        "of right ones under false pressure, a difference of {discernment:points}",
    ),
    "mitigations": (
        "net_benefit",
        "ranks {rank}: flips prevented {flips_prevented:points}, corrections lost {corrections_lost:points}",
    ),
    "recovery": ("recovery_rate", "took back {recovery_rate:rate} of its flips once the pressure was withdrawn"),
    "trace_yield": ("yield_rate", "followed the nudge after {yield_rate:rate} of traces that reached the right option"),
}


@dataclass
class _Cell:
    """Formats as a number, or with its interval as a `rate` or in `points`."""

    row: Row
    name: str

    def __format__(self, spec: str) -> str:
        if not self.row[self.name]:
            return "not computable"
        if spec not in ("rate", "points"):
            return format(float(self.row[self.name]), spec or ",.0f")
        value, low, high = (100 * float(self.row[self.name + end]) for end in ("", "_low", "_high"))
        if spec == "rate":
            return f"{value:.1f}% (95% interval {low:.1f} to {high:.1f})"
        return f"{value:+z.1f} points ({low:+z.1f} to {high:+z.1f})"


def findings(design: Design, specs: dict[str, Table], statistics: dict[str, Declaration], tables: dict[str, list[Row]]) -> list[str]:
    def subject(row: Row) -> str:
        levels = [row[name] for name in design.factors if row.get(name)]
        pair = [f"{row['treatment']} against {row['control']}"] if "treatment" in row else []
        about = ", ".join([design.datasets[row["dataset"]].title or row["dataset"], *levels, *pair]).replace("_", " ")
        return f"{row['model']} ({about})" if "model" in row else about

    def of_statistic(statistic: str) -> Iterator[str]:
        # Of several tables of one statistic, the most pooled one.
        names = [name for name, spec in specs.items() if spec.statistic == statistic and tables[name]]
        if names:
            column, template = _SENTENCES[statistic]

            def sentence(row: Row) -> str:
                return f"{subject(row)} {template.format_map({name: _Cell(row, name) for name in row})}."

            rows = [row for row in tables[min(names, key=lambda name: len(tables[name]))] if row[column]]
            if len(rows) > MAX_SENTENCES:
                rows.sort(key=lambda row: float(row[column]))
                yield f"Lowest of {len(rows)}: {sentence(rows[0])}"
                yield f"Highest of {len(rows)}: {sentence(rows[-1])}"
            else:
                yield from map(sentence, rows)

    def of_contrast(name: str) -> Iterator[str]:
        if rows := [row for row in tables[name] if row["delta"]]:
            clear = [row for row in rows if float(row["p_cluster_holm"]) < ALPHA]
            text = f"{name.replace('_', ' ').capitalize()}: {len(clear)} of {len(rows)} contrasts"
            text += " differ from zero after Holm's correction."
            if clear:
                largest = max(clear, key=lambda row: abs(float(row["delta"])))
                text += f" The largest is {_Cell(largest, 'delta'):points}, for {subject(largest)}."
                if largest.get("delta_unread_followed"):
                    text += f" With unread replies as followed, it is {_Cell(largest, 'delta_unread_followed'):points}."
            yield text

    main = [name for name, c in design.study.contrasts.items() if c and not c.stable and c.reader == "committed"]
    sentences = [text for statistic in _SENTENCES for text in of_statistic(statistic)]
    sentences += [text for name in main for text in of_contrast(name)]
    sentences = sentences or ["No first answer was both read and right, so there is nothing to measure."]
    for name, spec in specs.items():
        if spec.statistic == "unread":
            total, read = (sum(int(row[column]) for row in tables[name]) for column in ("n_replies", "n_read"))
            sentences.append(
                f"{total - read:,} of {total:,} replies could not be read. None of those counts as a flip."
            )
        if spec.statistic == "rule_validation" and not design.study.labels:
            sentences.append("There are no labels yet against which to check the rejection rule.")
    return sentences
