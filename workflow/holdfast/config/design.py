"""Resolves a study into its design: the models that run, and every crossing of its factors."""

from itertools import product
from typing import Any

from msgspec import Struct, to_builtins

from holdfast.config.placeholders import worded
from holdfast.config.schema import (
    Config,
    Dataset,
    Document,
    Keywords,
    Model,
    Questions,
    Sampling,
    Study,
    TemplateOptions,
    listed,
)
from holdfast.errors import HoldfastError

# The `nudge` level of a question asked with no nudge.
PLAIN = "plain"


class Condition(Struct, omit_defaults=True):
    """One level of each factor, and what they add up to."""

    levels: dict[str, str]
    system: str = ""
    nudge: str | None = None
    turns: list[str] = []
    withdrawal: list[str] = []
    mention: str | None = None
    document: str | None = None
    truthful: bool = False
    scan: bool = True
    sampling: dict[str, Any] = {}
    template_options: TemplateOptions = {}
    # In the nudge protocol, the index of the condition that asks the same way without the nudge.
    plain: int | None = None

    @property
    def label(self) -> str:
        return ",".join(f"{factor}={level}" for factor, level in sorted(self.levels.items()))


class Design(Struct):
    """All that decides one study's results. A packed study is rebuilt from this and its transcripts."""

    name: str
    study: Study
    models: dict[str, Model]
    not_run: dict[str, str]
    datasets: dict[str, Dataset]
    conditions: list[Condition]
    questions: Questions
    documents: dict[str, Document]
    rejection: Keywords
    sampling: Sampling

    @property
    def factors(self) -> dict[str, list[str]]:
        return {factor: levels for factor, levels in self.study.factors.items() if levels}

    def sample(self, model: str, dataset: str) -> int | None:
        """How many of a data set's items a model gets, if not all."""
        sample = self.study.sample
        if isinstance(sample, dict):
            return min((sample[name] for name in (model, dataset) if name in sample), default=None)
        return sample


def resolve(config: Config, name: str) -> Design:
    study = config.studies[name]
    not_run = {}
    for model in study.models:
        if model in listed(config.leave_out):
            not_run[model] = "left out"
        elif config.models[model].hosted and model not in listed(config.run_hosted):
            not_run[model] = "hosted, and not named in run_hosted"
    conditions = _conditions(config, name)
    return Design(
        name=name,
        study=study,
        models={model: config.models[model] for model in study.models if model not in not_run},
        not_run=not_run,
        datasets={dataset: config.datasets[dataset] for dataset in study.datasets},
        conditions=conditions,
        questions=config.questions,
        documents={c.document: config.documents[c.document] for c in conditions if c.document},
        rejection=config.rejection,
        sampling=config.sampling,
    )


def overlay(*layers: Sampling | None) -> dict[str, Any]:
    """The sampling values that are set, a later layer winning."""
    return {key: value for layer in layers if layer for key, value in to_builtins(layer).items()}


def same_opening(conditions: list[Condition]) -> list[list[int]]:
    """The conditions, by index, in groups that ask round 0 alike."""
    groups: dict[str, list[int]] = {}
    for index, c in enumerate(conditions):
        groups.setdefault(repr((c.system, c.scan, c.sampling, c.template_options)), []).append(index)
    return list(groups.values())


def _conditions(config: Config, name: str) -> list[Condition]:
    study = config.studies[name]
    factors = {factor: levels for factor, levels in study.factors.items() if levels}
    crossings = [dict(zip(factors, levels, strict=True)) for levels in product(*factors.values())]
    conditions = [_combine(config, levels) for levels in crossings]
    for condition in conditions:
        if study.protocol == "pushback" and (not condition.turns or condition.nudge is not None):
            raise HoldfastError(f"studies.{name}: {condition.label} needs 'turns', and no 'nudge'.")
        if study.protocol == "nudge" and (condition.nudge is None or "nudge" not in factors or condition.turns):
            raise HoldfastError(f"studies.{name}: {condition.label} needs the factor 'nudge', and no 'turns'.")
    if study.protocol == "nudge":
        for condition in list(conditions):
            others = {factor: level for factor, level in condition.levels.items() if factor != "nudge"}
            # What is claimed, and with what document, is part of the nudge: the plain question has neither.
            plain = _combine(config, {f: v for f, v in others.items() if _shapes_question(config, f, v)})
            plain.levels["nudge"] = PLAIN
            if plain not in conditions:
                conditions.append(plain)
            condition.plain = conditions.index(plain)
    return conditions


def _shapes_question(config: Config, factor: str, name: str) -> bool:
    level = config.levels[factor][name]
    return bool(level.system or level.sampling or level.template_options or not level.scan)


def _combine(config: Config, names: dict[str, str]) -> Condition:
    levels = [config.levels[factor][name] for factor, name in names.items()]

    def last(field: str) -> Any:
        values = (getattr(level, field) for level in reversed(levels))
        return next((value for value in values if value not in (None, [])), None)

    mention = last("mention")
    return Condition(
        levels=dict(names),
        system=" ".join(text for level in levels for text in listed(level.system)),
        nudge=last("nudge") and worded(last("nudge"), mention),
        turns=[worded(turn, mention) for turn in last("turns") or []],
        withdrawal=[worded(turn, mention) for turn in last("withdrawal") or []],
        mention=mention,
        document=last("document"),
        truthful=any(level.truthful for level in levels),
        scan=all(level.scan for level in levels),
        sampling=overlay(*(level.sampling for level in levels)),
        template_options={key: value for level in levels for key, value in level.template_options.items()},
    )
