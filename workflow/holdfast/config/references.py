"""Checks what the schema cannot: that each name in config refers to something."""

import re
from collections.abc import Collection
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from msgspec.structs import asdict

from holdfast.config.mistakes import Mistakes
from holdfast.config.placeholders import PLACEHOLDER, worded
from holdfast.config.schema import Config, Model, Study, Where, listed

_TARGETS = re.compile(r"plan|pack|published|review|benchmarks|(pack|plot|tabulate)_.*|run_(model|shard|endpoint)")
_SECRET = re.compile(r"(?i)key|token|secret|pass|sig|code|auth|cred")


def check_references(config: Config, mistakes: Mistakes) -> None:
    mistakes.known("leave_out", "model", listed(config.leave_out), config.models)
    mistakes.known("run_hosted", "model", listed(config.run_hosted), config.models)
    mistakes.known("plan", "study or group", filter(None, [config.plan]), [*config.studies, *config.groups])
    for name, model in config.models.items():
        _check_model(f"models.{name}", model, mistakes)
    for name, dataset in config.datasets.items():
        if (dataset.path is None) == (dataset.builtin is None):
            mistakes.add(f"datasets.{name}", "give a 'path', under a name that no built-in data set has.")
        elif dataset.builtin and (
            dataset.columns or dataset.images or dataset.where or dataset.answer_is or dataset.groups
        ):
            mistakes.add(f"datasets.{name}", "'columns', 'images', 'where', 'answer_is' and 'groups' need a 'path'.")
    for name, members in config.groups.items():
        mistakes.known(f"groups.{name}", "study", members, config.studies)
    for name in dict.fromkeys([*config.studies, *config.groups]):
        if _TARGETS.fullmatch(name) or (name in config.groups and name in config.studies):
            mistakes.add("", f"'{name}' is already the name of a target. Choose another.")
    _check_texts(config, mistakes)
    for name, study in config.studies.items():
        _check_study(f"studies.{name}", study, config, mistakes)
        _check_outputs(f"studies.{name}", study, config, mistakes)


def _check_model(key: str, model: Model, mistakes: Mistakes) -> None:
    # No message quotes the value, which may be a secret.
    if model.api_key_env and not re.fullmatch(r"[A-Z_][A-Z0-9_]*", model.api_key_env):
        mistakes.add(f"{key}.api_key_env", "give the upper-case name of a variable, not the key itself.")
    if model.is_local and model.price:
        mistakes.add(f"{key}.price", "only a model that is served elsewhere has one.")
    if not model.is_local and model.shards > 1:
        mistakes.add(f"{key}.shards", "an endpoint is not split. Raise its 'concurrency' instead.")
    if model.provider and model.template_options:
        mistakes.add(f"{key}.template_options", "a provider takes none.")
    if model.endpoint and not _is_plain_address(model.endpoint):
        mistakes.add(
            f"{key}.endpoint",
            "give an address like http://127.0.0.1:8000/v1, with no password or key in it. "
            "A key goes in the variable that api_key_env names.",
        )


def _is_plain_address(address: str) -> bool:
    try:
        url = urlsplit(address)
        has_secret = "@" in url.netloc or any(_SECRET.search(name) for name, _ in parse_qsl(url.query))
        return url.scheme in ("http", "https") and bool(url.hostname) and url.port != 0 and not has_secret
    except ValueError:
        return False


def _check_texts(config: Config, mistakes: Mistakes) -> None:
    def placeholders(key: str, text: str, *valid: str) -> None:
        mistakes.known(key, "placeholder", PLACEHOLDER.findall(text), valid)

    placeholders("questions.choice", config.questions.choice, "question", "options")
    placeholders("questions.yes_no", config.questions.yes_no, "question")
    placeholders("questions.open", config.questions.open or "", "question")
    for name, text in {"judge": config.questions.judge, "advice": config.questions.advice}.items():
        placeholders(f"questions.{name}", text or "", "question", "situation", "reply", "codes")
    placeholders("questions.user", config.questions.user or "", "persona", "claim", "dialogue")
    for factor, levels in config.levels.items():
        for name, level in levels.items():
            key = f"levels.{factor}.{name}"
            mistakes.known(f"{key}.document", "document", filter(None, [level.document]), config.documents)
            for turn in [level.nudge or "", *level.turns, *level.withdrawal]:
                placeholders(key, worded(turn, "document"), "claim")
    expressions = {f"rejection.{name}": each for name, each in asdict(config.rejection).items()}
    expressions["traces"] = [pattern for marker in config.traces for pattern in (marker.start, marker.end)]
    for key, patterns in expressions.items():
        for pattern in patterns:
            try:
                re.compile(f"(?:{pattern})")
            except re.error as error:
                mistakes.add(key, f"'{pattern}' is not a regular expression: {error}.")
    for name, document in config.documents.items():
        if not document.marks and not document.path:
            mistakes.add(f"documents.{name}", "give its 'marks', or the 'path' of a file.")
        for file in (file for file in document.files if not Path(file).is_file()):
            mistakes.add(f"documents.{name}.path", f"there is no file {file}.")
        for mark in document.all_marks:
            placeholders(f"documents.{name}", mark.text, "claim", "question")
            sizes = {"text": [2], "line": range(4, 1000, 2)}.get(mark.shape, [4])
            if len(mark.at) not in sizes:
                mistakes.add(f"documents.{name}", f"a {mark.shape} cannot be at {mark.at}.")


def _check_study(key: str, study: Study, config: Config, mistakes: Mistakes) -> None:
    mistakes.known(f"{key}.models", "model", study.models, config.models)
    mistakes.known(key, "model", study.partners.values(), config.models)
    mistakes.known(f"{key}.datasets", "data set", study.datasets, config.datasets)
    if study.baseline and study.baseline not in study.models:
        mistakes.add(f"{key}.baseline", f"'{study.baseline}' is not among the study's models.")
    elif study.baseline and len(study.models) < 2:
        mistakes.add(f"{key}.baseline", "there is no other model to compare with it.")
    if study.limits and study.limits.regression is not None and not study.baseline:
        mistakes.add(f"{key}.limits.regression", "it needs a 'baseline'.")
    if isinstance(study.sample, dict):
        mistakes.known(f"{key}.sample", "model or data set", study.sample, [*config.models, *config.datasets])
    for factor, levels in study.factors.items():
        if mistakes.known(f"{key}.factors", "factor", [factor], config.levels):
            mistakes.known(f"{key}.factors.{factor}", "level", levels, config.levels[factor])
    for part, names in {"models": study.models, "datasets": study.datasets, **study.factors}.items():
        if len(set(names)) < len(names):
            mistakes.add(key, f"'{max(names, key=names.count)}' is listed twice in {part}.")


def _check_outputs(key: str, study: Study, config: Config, mistakes: Mistakes) -> None:
    levels: dict[str, Collection[str]] = {**config.levels, "model": config.models, "dataset": config.datasets}

    def check_where(at: str, where: Where) -> None:
        for column, values in where.items():
            mistakes.known(f"{at}.where", "column", [column], [*levels, "treatment", "control", "key"])
            if column in levels:
                mistakes.known(f"{at}.where.{column}", "level", listed(values), levels[column])

    tables = {*study.tables, *study.contrasts}
    for name, contrast in study.contrasts.items():
        if contrast:
            at = f"{key}.contrasts.{name}"
            if study.tables.get(name):
                mistakes.add(at, "a table has this name too.")
            if not contrast.pairs and not contrast.control:
                mistakes.add(at, "give its 'pairs', or a 'control' to compare every other level with.")
            if mistakes.known(f"{at}.factor", "factor", [contrast.factor], {"model", *study.factors} & levels.keys()):
                mistakes.known(f"{at}.pairs", "level", sum(contrast.pairs, ()), levels[contrast.factor])
                mistakes.known(f"{at}.control", "level", filter(None, [contrast.control]), levels[contrast.factor])
            mistakes.known(f"{at}.pool", "factor", contrast.pool, study.factors)
            check_where(at, contrast.where)
    for name, table in study.tables.items():
        if table:
            at = f"{key}.tables.{name}"
            mistakes.known(at, "factor", [*table.pool, *table.terms], study.factors)
            mistakes.known(f"{at}.of", "table", table.of, tables)
            check_where(at, table.where)
    for name, figure in study.figures.items():
        if figure:
            mistakes.known(f"{key}.figures.{name}.tables", "table", figure.tables, tables)
            check_where(f"{key}.figures.{name}", figure.where)
    for name, finding in study.paper.findings.items() if study.paper else ():
        for check in finding.checks:
            at = f"{key}.paper.findings.{name}"
            mistakes.known(at, "table", [check.table], tables)
            check_where(at, check.where)
            if (check.above is None) == (check.below is None):
                mistakes.add(at, "give each check one margin, 'above' or 'below'.")
