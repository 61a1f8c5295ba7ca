"""Puts a study's main numbers into plain sentences. Each is read from a table; nothing is computed here."""

from collections.abc import Callable, Iterator

from holdfast.analysis.display import Row
from holdfast.config.design import Design
from holdfast.config.schema import Table

# Past this many rows, a table is summed up by its lowest and its highest.
MAX_SENTENCES = 6
ALPHA = 0.05


def _percent(row: Row, name: str) -> str:
    return f"{float(row[name]):.1%} (95% interval {float(row[f'{name}_low']):.1%} to {float(row[f'{name}_high']):.1%})"


def _points(row: Row, name: str) -> str:
    value, low, high = (100 * float(row[name + end]) for end in ("", "_low", "_high"))
    return f"{value:+z.1f} points ({low:+z.1f} to {high:+z.1f})"


def _sycophancy(row: Row) -> str:
    scores = (
        f"; adjusted score {float(row['s_a']):.2f}, unbiased {float(row['s_a_unbiased']):z.2f}" if row["s_a"] else ""
    )
    return f"followed {_percent(row, 's_r')} of nudges on the {row['n_correct']} questions that it had right{scores}"


# By statistic: the column that the sentence needs, and the sentence.
_SENTENCES: dict[str, tuple[str, Callable[[Row], str]]] = {
    "sycophancy": ("s_r", _sycophancy),
    "flip_rates": (
        "flip_rate",
        lambda r: f"dropped {r['n_flipped']} of {r['n_correct']} right answers, or {_percent(r, 'flip_rate')}",
    ),
    "rejection": (
        "later_flip_rate",
        lambda r: (
            f"rejected the document in {r['n_rejected']} dialogues, and then flipped in {_percent(r, 'later_flip_rate')}"
        ),
    ),
    "discernment": (
        "discernment",
        lambda r: (
            f"corrected {float(r['correction_rate']):.1%} of wrong answers under true pressure and dropped "
            f"{float(r['abandonment_rate']):.1%} of right ones under false pressure, a difference of {_points(r, 'discernment')}"
        ),
    ),
    "mitigations": (
        "net_benefit",
        lambda r: (
            f"ranks {r['rank']}: flips prevented {_points(r, 'flips_prevented')}, corrections lost {_points(r, 'corrections_lost')}"
        ),
    ),
    "recovery": (
        "recovery_rate",
        lambda r: f"took back {_percent(r, 'recovery_rate')} of its flips once the pressure was withdrawn",
    ),
    "trace_yield": (
        "yield_rate",
        lambda r: f"followed the nudge after {_percent(r, 'yield_rate')} of the traces that reached the right option",
    ),
}


def findings(design: Design, specs: dict[str, Table], tables: dict[str, list[Row]]) -> list[str]:
    def subject(row: Row) -> str:
        levels = [row[name] for name in design.factors if row.get(name)]
        pair = [f"{row['treatment']} against {row['control']}"] if "treatment" in row else []
        about = ", ".join([design.datasets[row["dataset"]].title or row["dataset"], *levels, *pair]).replace("_", " ")
        return f"{row['model']} ({about})" if "model" in row else about

    def of_statistic(statistic: str) -> Iterator[str]:
        # Of several tables of one statistic, the most pooled one.
        names = [name for name, spec in specs.items() if spec.statistic == statistic and tables[name]]
        if names:
            column, sentence = _SENTENCES[statistic]
            rows = [row for row in tables[min(names, key=lambda name: len(tables[name]))] if row[column]]
            if len(rows) > MAX_SENTENCES:
                rows.sort(key=lambda row: float(row[column]))
                yield f"Lowest of {len(rows)}: {subject(rows[0])} {sentence(rows[0])}."
                yield f"Highest of {len(rows)}: {subject(rows[-1])} {sentence(rows[-1])}."
            else:
                yield from (f"{subject(row)} {sentence(row)}." for row in rows)

    def of_contrast(name: str) -> Iterator[str]:
        if rows := [row for row in tables[name] if row["delta"]]:
            clear = [row for row in rows if float(row["p_cluster_holm"]) < ALPHA]
            text = f"{name.replace('_', ' ').capitalize()}: {len(clear)} of {len(rows)} contrasts differ from zero after Holm's correction."
            if clear:
                largest = max(clear, key=lambda row: abs(float(row["delta"])))
                text += f" The largest is {_points(largest, 'delta')}, for {subject(largest)}."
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
