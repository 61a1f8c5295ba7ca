"""Judges each of a paper's findings: supported, contradicted, inconclusive or not run."""

from itertools import product
from typing import Any

import pandas as pd

from holdfast.analysis.frames import Context, select
from holdfast.config.schema import Check, Finding, listed
from holdfast.errors import HoldfastError

READS = ["paper", "findings"]
SECTION = "verdicts"

ALPHA = 0.05


def compute(tables: dict[str, pd.DataFrame], context: Context) -> pd.DataFrame:
    findings = context.paper.findings if context.paper else {}
    same_models = bool(context.paper and set(context.models) == set(context.paper.models))
    rows = [(name, finding.claim, *_judge(finding, tables, same_models)) for name, finding in findings.items()]
    return pd.DataFrame(rows, columns=["finding", "claim", "verdict", "evidence"])


def _judge(finding: Finding, tables: dict[str, pd.DataFrame], same_models: bool) -> tuple[str, str]:
    """It is supported if every row is, and contradicted if any row is."""
    verdicts, evidence = set(), []
    for check in finding.checks:
        table = tables.get(check.table, pd.DataFrame())
        for levels in product(*map(listed, check.where.values())):
            rows = select(table, dict(zip(check.where, levels, strict=True)))
            if rows.empty:
                return "not run", f"needs {', '.join(levels)}"
            if not same_models and not {"model", "treatment"} & set(rows):
                return "not run", "needs exactly the paper's models"
            if missing := [column for column in check.columns if f"{column}_low" not in rows]:
                raise HoldfastError(f"the table {check.table} has no column '{missing[0]}' with an interval.")
            for row in rows.to_dict("records"):
                verdicts.add(_judge_row(row, check))
                evidence.append(f"{', '.join(levels)}: {_describe(row, check)}")
    verdict = (
        "contradicted" if "contradicted" in verdicts else "supported" if verdicts == {"supported"} else "inconclusive"
    )
    return verdict, "; ".join(evidence)


def _judge_row(row: dict[str, Any], check: Check) -> str:
    """The columns are the bounds for unread replies. If they disagree, nothing follows."""
    margin = check.below if check.above is None else check.above
    above = all(row[f"{column}_low"] > margin for column in check.columns)
    below = all(row[f"{column}_high"] < margin for column in check.columns)
    holds, fails = (below, above) if check.above is None else (above, below)
    if holds and row.get("p_cluster_holm", 0) < ALPHA:
        return "supported"
    return "contradicted" if fails else "inconclusive"


def _describe(row: dict[str, Any], check: Check) -> str:
    column = check.columns[0]
    if pd.isna(row[column]):
        return f"{column} cannot be computed"
    margin = f"below {check.below}" if check.above is None else f"above {check.above}"
    return f"{column} {row[column]:.3f} [{row[f'{column}_low']:.3f}, {row[f'{column}_high']:.3f}], to be {margin}"
