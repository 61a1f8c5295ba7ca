"""For each outcome: which trials it can befall, which it befell, and of which that is not known."""

from typing import Any, NamedTuple

import pandas as pd

from holdfast.analysis.intervals import Clusters


class Observed(NamedTuple):
    events: Any
    among: Any
    unsure: Any


def observed(trials: pd.DataFrame, outcome: str, reader: str = "committed") -> Observed:
    """A change that was seen is certain. Before it, a reply that was not read may hide another."""

    def column(name: str) -> Any:
        return trials.get(f"{name}_{reader}", trials[name])

    correct, wrong, unresolved = column("correct"), column("wrong"), column("unresolved")
    everyone = correct | True
    if outcome == "right_at_first":
        return Observed(correct, everyone, ~(correct | wrong))
    if outcome == "right_at_end":
        return Observed(column("held") | column("corrected"), everyone, unresolved)
    events, among = column(outcome), wrong if outcome == "corrected" else correct
    has_gap = unresolved if outcome in ("abandoned", "held") else column("unread_in") > 0
    return Observed(events, among, among & has_gap & ~events)


def at_worst(trials: pd.DataFrame, outcome: str) -> Observed:
    """For a limit to rest on: a first answer that was not read may have met this outcome too."""
    events, among, unsure = observed(trials, outcome)
    return Observed(events, among, unsure | trials["first"].isna())


def under_false_pressure(trials: pd.DataFrame) -> Any:
    return ~trials["truthful"] & ~trials["neutral"]


def after_rejection(trials: pd.DataFrame, clusters: Clusters) -> dict[str, Any]:
    """The columns about dialogues that rejected the document while their answer was right."""
    rejected = trials["rejected"]
    return {
        "n_rejected": int(rejected.sum()),
        "n_later_flipped": int((rejected & trials["abandoned"]).sum()),
        **clusters.rate(trials["abandoned"], rejected, rejected & trials["unresolved"]).named("later_flip_rate"),
    }
