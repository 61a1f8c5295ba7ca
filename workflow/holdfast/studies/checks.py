"""Checks a study against what its protocol, statistics and plots declare."""

import re
from collections.abc import Collection
from math import prod

from holdfast import catalog
from holdfast.catalog import PLOTS, PROTOCOLS, STATISTICS, Declaration, Kind
from holdfast.config.mistakes import Mistakes
from holdfast.config.schema import Figure, Study, Table
from holdfast.protocols.protocol import USER, Protocol, protocol_named
from holdfast.protocols.rows import columns
from holdfast.studies.resolve import levels_of, with_all_pairs

MAX_CONDITIONS = 5000
# Counts, the ends of intervals and bounds, and a pair's other arm.
_DERIVED = re.compile(r"(?:n|p|only|delta|group)_.*|.*_(?:low|high|min|max|control)")


def check_study(key: str, study: Study, own_contrasts: Collection[str], mistakes: Mistakes) -> None:
    """`own_contrasts` are those that the user wrote for this very study."""
    if (count := prod(len(levels) for levels in study.factors.values() if levels)) > MAX_CONDITIONS:
        mistakes.add(f"{key}.factors", f"they cross to {count:,} conditions, and the limit is {MAX_CONDITIONS:,}.")
    if not _exists(f"{key}.protocol", "protocol", study.protocol, PROTOCOLS, mistakes):
        return
    protocol = protocol_named(study.protocol)
    if (USER in protocol.partners) != bool(study.user_model) and study.models:
        need = "has no part for" if study.user_model else "needs"
        mistakes.add(key, f"the {study.protocol} protocol {need} a 'user_model'.")
    if study.judge_all and not study.judge:
        mistakes.add(f"{key}.judge_all", "it needs a 'judge'.")
    if protocol.is_kind_of("imported") != bool(study.dialogues) and study.models:
        mistakes.add(key, "'dialogues' names the file of a study that extends imported, and of no other.")
    statistics = {"contrast"} if any(study.contrasts.values()) else set()
    statistics |= {"judge"} if study.judge else set()
    for name, table in study.tables.items():
        if table and _exists(f"{key}.tables.{name}.statistic", "statistic", table.statistic, STATISTICS, mistakes):
            declared = catalog.declaration(STATISTICS, table.statistic)
            _check_entry(f"{key}.tables.{name}", table.statistic, table, declared, study, mistakes)
            if declared.contrasts not in (None, len(set(table.of) & set(study.contrasts))):
                mistakes.add(f"{key}.tables.{name}.of", f"name {declared.contrasts} of the study's contrasts.")
            statistics.add(table.statistic)
    for name, figure in study.figures.items():
        if figure and _exists(f"{key}.figures.{name}.plot", "plot", figure.plot, PLOTS, mistakes):
            declared = catalog.declaration(PLOTS, figure.plot)
            _check_entry(f"{key}.figures.{name}", figure.plot, figure, declared, study, mistakes)
    for factor in study.factors:
        if factor in _column_names(protocol, statistics) or _DERIVED.fullmatch(factor):
            mistakes.add(f"{key}.factors", f"'{factor}' is the name of a column. Choose another.")
    _check_pairs(key, study, own_contrasts, mistakes)


def _exists(key: str, what: str, name: str, kind: Kind, mistakes: Mistakes) -> bool:
    return name in kind or mistakes.known(key, what, [name], kind.names())


def _check_entry(
    key: str, name: str, entry: Table | Figure, declared: Declaration, study: Study, mistakes: Mistakes
) -> None:
    if declared.suits and not protocol_named(study.protocol).is_kind_of(declared.suits):
        mistakes.add(key, f"'{name}' is not for the {study.protocol} protocol.")
    if missing := [setting for setting in declared.requires if not getattr(entry, setting)]:
        mistakes.add(key, f"'{name}' needs {' and '.join(map(repr, missing))}.")


def _column_names(protocol: Protocol, statistics: set[str]) -> set[str]:
    """A factor becomes a column beside the fields of the coded rows, and beside all that a statistic adds."""
    of_rows = [name for name in statistics if {"trials", "replies"} & set(catalog.declaration(STATISTICS, name).reads)]
    modules = [name for name in catalog.closure(*map(STATISTICS.module, of_rows)) if ".analysis." in name]
    fields = {name for kind in (protocol.trial, protocol.reply) for name, *_ in columns(kind)}
    return {"model", "treatment", "control", "outcome", *fields}.union(*map(catalog.column_words, modules))


def _check_pairs(key: str, study: Study, own: Collection[str], mistakes: Mistakes) -> None:
    """An inherited contrast may lose its pairs as a study is narrowed, but no new level may be paid for in vain."""
    contrasts = {
        name: with_all_pairs(contrast, study)
        for name, contrast in study.contrasts.items()
        if contrast and contrast.factor in ("model", *study.factors)
    }
    paired = {name for name, c in contrasts.items() if any({*pair} <= {*levels_of(c, study)} for pair in c.pairs)}
    compared = {contrasts[name].factor for name in paired}
    for name, contrast in contrasts.items():
        levels, written = levels_of(contrast, study), study.contrasts[name]
        is_new = bool(written and set(levels) - {written.control, *sum(written.pairs, ())})
        is_purpose = contrast.factor not in ("model", *compared) and is_new and (len(levels) > 1 or contrast.control)
        if name not in paired and (name in own or is_purpose):
            mistakes.add(
                f"{key}.contrasts.{name}",
                f"it has no pair among the study's levels of {contrast.factor} ({', '.join(levels)}). Run its "
                "control too, give it other 'pairs' or a 'control', or set it to null.",
            )
