"""The blind, stratified samples on which two people check the rejection rule and the judge, and their labels."""

from collections.abc import Callable
from itertools import chain, islice, zip_longest
from pathlib import Path

import numpy as np
import pandas as pd
from statsmodels.stats.inter_rater import cohens_kappa

from holdfast.datasets.records import read_records, text_of
from holdfast.errors import listing
from holdfast.files import digest

SIZE = 104
LABELS = ["label_1", "label_2"]
# An id begins with the letter of its sample, which also keeps a spreadsheet from taking it for a number.
OF_RULE, OF_JUDGE = "r", "j"


def for_rule(replies: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Round-1 and flip replies that the rule does and does not call a rejection."""
    pool = replies[replies["for_rule_sheet"]].assign(in_round_1=lambda frame: frame["round"] == 1)
    return _drawn(pool, ["in_round_1", "is_flip", "rejects"], OF_RULE, seed)


def for_judge(replies: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Replies in which the judge did and did not find an answer, and that the rules did and did not read."""
    pool = replies[replies["judged"]]
    by_rules = (pool["read_by"] == "rules") & pool["answer"].notna()
    pool = pool.assign(found=pool["judge_answer"].notna(), by_rules=by_rules)
    return _drawn(pool, ["found", "by_rules"], OF_JUDGE, seed)


def _drawn(pool: pd.DataFrame, strata_by: list[str], letter: str, seed: int) -> pd.DataFrame:
    """As evenly as possible from each stratum. `weight` is the inverse sampling fraction."""
    places = pool[["model", "dataset", "item", "dialogue", "round", "text"]].itertuples(index=False)
    pool = pool.assign(id=[f"{letter}{digest(seed, *place)[:11]}" for place in places]).sort_values("id")
    strata = pool.groupby(strata_by)
    in_turn = chain.from_iterable(zip_longest(*(stratum["id"] for _, stratum in strata)))
    chosen = pool["id"].isin(list(islice(filter(None, in_turn), SIZE)))
    drawn = pool.assign(population=strata["id"].transform("size"))[chosen]
    return drawn.assign(weight=drawn["population"] / drawn.groupby(strata_by)["id"].transform("size"))


def read_labels(
    file: str | None, ids: set[str], letter: str, meaning: Callable[[str], object], expected: str
) -> dict[str, list[object]]:
    """One sample's two labels for each id, or none if nobody has begun on it. `meaning` is None of a bad label."""
    other = OF_JUDGE if letter == OF_RULE else OF_RULE
    rows = [
        (number, name, [text_of(record.get(column)).lower() for column in LABELS])
        for number, record in (read_records(Path(file), ["id", *LABELS]) if file else [])
        if not (name := text_of(record.get("id")).lower()).startswith(other)
    ]
    if not any(any(marks) for *_, marks in rows):
        return {}
    labels: dict[str, list[object]] = {}
    problems = []
    for number, name, marks in rows:
        if name not in ids:
            problems.append(f"row {number}: {name} is not on the present sheet. Replies or keywords have changed.")
        elif name in labels:
            problems.append(f"row {number}: {name} is there twice.")
        labels[name] = [meaning(mark) for mark in marks]
        problems += [
            f"row {number}: {column} is '{mark}', not {expected}."
            for column, mark in zip(LABELS, marks, strict=True)
            if meaning(mark) is None
        ]
    if missing := sorted(ids - set(labels)):
        problems.append(f"{len(missing)} of the sheet's rows are missing, such as {missing[0]}.")
    if problems:
        raise listing(f"{file} cannot be used", problems)
    return labels


def kappa(first: np.ndarray, second: np.ndarray) -> float:
    kinds = sorted({*first, *second})
    counts = np.array([[np.sum((first == a) & (second == b)) for b in kinds] for a in kinds])
    with np.errstate(all="ignore"):
        return float(cohens_kappa(counts, return_results=False)) if len(kinds) > 1 else np.nan
