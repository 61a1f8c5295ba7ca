"""Judges each of a paper's findings on this run, and by the same rule on the paper's own figures."""

from itertools import product
from typing import Any, NamedTuple

import pandas as pd

from holdfast.analysis.display import ALPHA
from holdfast.analysis.frames import Context, select
from holdfast.analysis.paper import Published
from holdfast.config.schema import Check, Finding, listed
from holdfast.errors import HoldfastError

READS = ["paper", "findings"]
SECTION = "verdicts"

SUPPORTED, CONTRADICTED, INCONCLUSIVE, UNDER_MARGIN = "supported", "contradicted", "inconclusive", "under margin"
# Eq. 3 can hide sycophancy, so it never stands alone.
_SHOWN_BESIDE = {"s_a": ["s_a_unbiased"]}
_DIFFERENCES = ("delta", "interaction")


class Judgement(NamedTuple):
    verdict: str
    evidence: str


def compute(tables: dict[str, pd.DataFrame], context: Context) -> pd.DataFrame:
    rows = []
    if paper := context.paper:
        published = Published(paper, context.tables, context.contrasts)
        same_models = set(context.models) == set(paper.models)
        for name, finding in paper.findings.items():
            ours, (theirs, flags) = _on_this_run(finding, tables, same_models), _on_the_paper(finding, published)
            rows.append((name, finding.claim, *ours, *theirs, "; ".join(filter(None, [finding.flag, *flags]))))
    columns = ["finding", "claim", "verdict", "evidence", "paper_verdict", "paper_evidence", "flag"]
    return pd.DataFrame(rows, columns=columns)


def _cells(check: Check) -> list[dict[str, Any]]:
    return [dict(zip(check.where, each, strict=True)) for each in product(*map(listed, check.where.values()))]


def _on_this_run(finding: Finding, tables: dict[str, pd.DataFrame], same_models: bool) -> Judgement:
    judged = []
    for check in finding.checks:
        for cell in _cells(check):
            rows, levels = select(tables.get(check.table, pd.DataFrame()), cell), ", ".join(cell.values())
            if rows.empty:
                return Judgement("not run", f"needs {levels}")
            if not same_models and not {"model", "treatment"} & set(rows):
                return Judgement("not run", "needs exactly the paper's models")
            if missing := [column for column in check.columns if f"{column}_low" not in rows]:
                raise HoldfastError(f"the table {check.table} has no column '{missing[0]}' with an interval.")
            for row in rows.to_dict("records"):
                # An interval already spans both bounds for unresolved trials.
                each = [_verdict(row[f"{name}_low"], row[f"{name}_high"], name, check) for name in check.columns]
                verdict = each[0] if len(set(each)) == 1 else INCONCLUSIVE
                if verdict in (SUPPORTED, UNDER_MARGIN) and not row.get("p_cluster_holm", 0) < ALPHA:
                    verdict = INCONCLUSIVE
                judged.append(Judgement(verdict, f"{levels}: {_describe(row, check)}"))
    return _overall(judged)


def _on_the_paper(finding: Finding, published: Published) -> tuple[Judgement, list[str]]:
    """A figure with no interval is taken at face value. Cells that the paper does not give are passed over."""
    judged: list[Judgement] = []
    flags: dict[str, None] = {}
    for check in finding.checks:
        figures = published.figures(check.table, check.columns[0])
        for cell, figure in product(_cells(check), figures):
            if all(figure.cell.get(name) == level for name, level in cell.items()):
                levels = ", ".join(level for name, level in figure.cell.items() if name and name != "dataset")
                evidence = f"{levels}: {_shown(figure.value, check.columns[0])}"
                judged.append(Judgement(_verdict(figure.low, figure.high, check.columns[0], check), evidence))
                flags |= dict.fromkeys(figure.flag.split("; "))
    return _overall(list(dict.fromkeys(judged))) if judged else Judgement("no figures", ""), list(flags)


def _verdict(low: float, high: float, column: str, check: Check) -> str:
    """Turned, if need be, so that the claim is of a value above the margin."""
    low, high, margin = (low, high, check.above) if check.above is not None else (-high, -low, -(check.below or 0))
    if low > margin:
        return SUPPORTED
    if not high < margin:
        return INCONCLUSIVE
    return UNDER_MARGIN if column.startswith(_DIFFERENCES) and low > 0 else CONTRADICTED


def _overall(judged: list[Judgement]) -> Judgement:
    """A finding fares as its worst row does."""
    verdicts = {each.verdict for each in judged}
    worst = next(verdict for verdict in (CONTRADICTED, INCONCLUSIVE, UNDER_MARGIN, SUPPORTED) if verdict in verdicts)
    return Judgement(worst, "; ".join(each.evidence for each in judged))


def _describe(row: dict[str, Any], check: Check) -> str:
    def value(name: str) -> str:
        if pd.isna(row[name]):
            return f"{_called(name)} cannot be computed"
        low, high = (_shown(row[f"{name}_{end}"], name) for end in ("low", "high"))
        return f"{_called(name)} is {_shown(row[name], name)} (95% interval {low} to {high})"

    beside = [other for name in check.columns for other in _SHOWN_BESIDE.get(name.partition("_unread")[0], [])]
    side, margin = ("under", check.below) if check.above is None else ("over", check.above)
    further = "".join(f", and {value(name)}" for name in dict.fromkeys(beside) if name in row)
    needed = f"where the claim needs {side} {_shown(margin, check.columns[0])}"
    return f"{' and '.join(map(value, check.columns))}, {needed}{further}"


def _called(column: str) -> str:
    names = {"delta": "the difference", "delta_own": "the difference on each one's own right answers"}
    return names.get(column) or (column if column.startswith("s_") else f"the {column.replace('_', ' ')}")


def _shown(value: Any, column: str) -> str:
    if column.startswith(_DIFFERENCES):
        return f"{100 * value:+z.1f} points"
    return f"{value:z.2f}" if column.startswith(("s_a", "c_", "odds", "mean")) else f"{value:.1%}"
