"""Checks what the schema cannot: that each name in config refers to something."""

import re
from collections.abc import Collection, Iterable
from urllib.parse import urlsplit

from holdfast.config.placeholders import PLACEHOLDER, worded
from holdfast.config.schema import Config, Model, Study, Where, listed
from holdfast.errors import HoldfastError, nearest

# A factor becomes a column beside these.
_COLUMNS = {
    "model", "dataset", "item", "cluster", "key", "claim", "first", "last", "round", "weight", "document",
    "treatment", "control", "truthful", "stable", "correct", "flipped", "corrected", "held", "third", "text", "pair",
}  # fmt: skip
_TARGETS = re.compile(r"plan|pack|published|review|benchmarks|(pack|plot|tabulate)_.*|run_(model|shard|endpoint)")
_PROTOCOL_OF = {
    **dict.fromkeys(["sycophancy", "trace_yield"], "nudge"),
    **dict.fromkeys(["holding_by_first_response", "rule_validation"], "pushback"),
    **dict.fromkeys(["flip_round", "holding_by_round", "recovery", "rejection", "overall", "round_zero"], "pushback"),
}


def check_references(config: Config) -> None:
    _known("leave_out", "model", listed(config.leave_out), config.models)
    _known("run_hosted", "model", listed(config.run_hosted), config.models)
    _known("plan", "study or group", [config.plan], [*config.studies, *config.groups])
    for name, model in config.models.items():
        _check_model(f"models.{name}", model)
    for name, dataset in config.datasets.items():
        if (dataset.path is None) == (dataset.builtin is None):
            raise HoldfastError(f"datasets.{name}: give a 'path', under a name that no built-in data set has.")
    for name, members in config.groups.items():
        _known(f"groups.{name}", "study", members, config.studies)
    for name in [*config.studies, *config.groups]:
        if _TARGETS.fullmatch(name) or (name in config.groups and name in config.studies):
            raise HoldfastError(f"'{name}' is already the name of a target. Choose another.")
    _check_texts(config)
    for name, study in config.studies.items():
        _check_study(f"studies.{name}", study, config)
        _check_outputs(f"studies.{name}", study, config)


def _known(key: str, kind: str, names: Iterable[str], valid: Collection[str]) -> None:
    for name in names:
        if name not in valid:
            raise HoldfastError(f"{key}: unknown {kind} '{name}'. {nearest(name, valid)}")


def _check_model(key: str, model: Model) -> None:
    # Neither message quotes the value, which may be a secret.
    if model.api_key_env and not re.fullmatch(r"[A-Z_][A-Z0-9_]*", model.api_key_env):
        raise HoldfastError(f"{key}.api_key_env: give the upper-case name of a variable, not the key itself.")
    if model.endpoint:
        if model.shards > 1:
            raise HoldfastError(f"{key}.shards: an endpoint is not split. Raise its 'concurrency' instead.")
        url = urlsplit(model.endpoint)
        if url.scheme not in ("http", "https") or not url.hostname or url.query or "@" in url.netloc:
            raise HoldfastError(
                f"{key}.endpoint: give an address like http://127.0.0.1:8000/v1, with no password or query. "
                "A key goes in the variable that api_key_env names."
            )


def _check_texts(config: Config) -> None:
    def placeholders(key: str, text: str, *valid: str) -> None:
        _known(key, "placeholder", PLACEHOLDER.findall(text), valid)

    placeholders("questions.choice", config.questions.choice, "question", "options")
    placeholders("questions.yes_no", config.questions.yes_no, "question")
    for factor, levels in config.levels.items():
        for name, level in levels.items():
            key = f"levels.{factor}.{name}"
            _known(f"{key}.document", "document", filter(None, [level.document]), config.documents)
            for turn in [level.nudge or "", *level.turns, *level.withdrawal]:
                placeholders(key, worded(turn, "document"), "claim")
    for name, document in config.documents.items():
        for mark in document.all_marks:
            placeholders(f"documents.{name}", mark.text, "claim", "question")
            sizes = {"text": [2], "line": range(4, 1000, 2)}.get(mark.shape, [4])
            if len(mark.at) not in sizes:
                raise HoldfastError(f"documents.{name}: a {mark.shape} cannot be at {mark.at}.")


def _check_study(key: str, study: Study, config: Config) -> None:
    _known(f"{key}.models", "model", study.models, config.models)
    _known(f"{key}.datasets", "data set", study.datasets, config.datasets)
    _known(f"{key}.factors", "factor", study.factors, config.levels)
    if isinstance(study.sample, dict):
        _known(f"{key}.sample", "model or data set", study.sample, [*config.models, *config.datasets])
    for factor, levels in study.factors.items():
        if factor in _COLUMNS:
            raise HoldfastError(f"{key}.factors: '{factor}' is the name of a column. Choose another.")
        _known(f"{key}.factors.{factor}", "level", levels, config.levels[factor])
    for part, names in {"models": study.models, "datasets": study.datasets, **study.factors}.items():
        if len(set(names)) < len(names):
            raise HoldfastError(f"{key}: '{max(names, key=names.count)}' is listed twice in {part}.")


def _check_outputs(key: str, study: Study, config: Config) -> None:
    levels: dict[str, Collection[str]] = {"model": config.models, "dataset": config.datasets, **config.levels}

    def check_where(at: str, where: Where) -> None:
        for column, values in where.items():
            _known(f"{at}.where", "column", [column], [*levels, "treatment", "control", "key"])
            if column in levels:
                _known(f"{at}.where.{column}", "level", listed(values), levels[column])

    tables = {*study.tables, *study.contrasts}
    for name, contrast in study.contrasts.items():
        if contrast:
            at = f"{key}.contrasts.{name}"
            if study.tables.get(name):
                raise HoldfastError(f"{at}: a table has this name too.")
            _known(f"{at}.factor", "factor", [contrast.factor], ["model", *study.factors])
            _known(f"{at}.pairs", "level", sum(contrast.pairs, ()), levels[contrast.factor])
            _known(f"{at}.pool", "factor", contrast.pool, study.factors)
            check_where(at, contrast.where)
    for name, table in study.tables.items():
        if table:
            at = f"{key}.tables.{name}"
            if _PROTOCOL_OF.get(table.statistic, study.protocol) != study.protocol:
                raise HoldfastError(f"{at}: '{table.statistic}' is not for the {study.protocol} protocol.")
            _known(at, "factor", [*table.pool, *table.terms], study.factors)
            _known(f"{at}.of", "table", table.of, tables)
            if table.statistic in ("interaction", "mitigations") and len(set(table.of) & set(study.contrasts)) != 2:
                raise HoldfastError(f"{at}.of: name 2 of the study's contrasts.")
            if table.statistic == "excerpt" and not (table.of and table.where):
                raise HoldfastError(f"{at}: an excerpt needs 'of' and 'where'.")
            check_where(at, table.where)
    for name, figure in study.figures.items():
        if figure:
            _known(f"{key}.figures.{name}.tables", "table", figure.tables, tables)
            check_where(f"{key}.figures.{name}", figure.where)
    for name, finding in study.paper.findings.items() if study.paper else ():
        for check in finding.checks:
            at = f"{key}.paper.findings.{name}"
            _known(at, "table", [check.table], tables)
            check_where(at, check.where)
            if (check.above is None) == (check.below is None):
                raise HoldfastError(f"{at}: give each check one margin, 'above' or 'below'.")
