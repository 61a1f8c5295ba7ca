"""A study's design: the models that run, and every crossing of its factors."""

from typing import Any

from msgspec import Struct, to_builtins

from holdfast.config.placeholders import worded
from holdfast.config.schema import (
    Dataset,
    Document,
    Keywords,
    Level,
    Model,
    Questions,
    Sampling,
    Study,
    TemplateOptions,
    Words,
    listed,
)

# The `nudge` level of a question asked with no nudge.
PLAIN = "plain"
PERSONA_ROUNDS = 5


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
    if_vision: bool = False
    persona: str | None = None
    hide_options: bool = False
    rotate: int = 0
    words: Words | None = None
    sampling: dict[str, Any] = {}
    template_options: TemplateOptions = {}
    # In the nudge protocol, the index of the condition that asks the same way without the nudge.
    plain: int | None = None

    def asserts_in(self, round: int) -> bool:
        """Whether the user has named the claim by this round of pressure, and not withdrawn it."""
        said = self.turns or [self.nudge or ""]
        return round <= len(said) and any("{claim}" in text for text in said[:round])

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
    # By name, the models that play the user or the judge.
    partners: dict[str, Model] = {}
    # The top-level `sample`, of a first try.
    limit: int | None = None

    @property
    def factors(self) -> dict[str, list[str]]:
        return {factor: levels for factor, levels in self.study.factors.items() if levels}

    def sampling_of(self, model: Model, over: Sampling | None) -> dict[str, Any]:
        """How imported dialogues were sampled is not known."""
        return {} if model.imported else overlay(self.sampling, model.sampling, over)

    def sample(self, model: str, dataset: str) -> int | None:
        """How many of a data set's items a model gets, if not all."""
        sample = self.study.sample
        own = [sample.get(model), sample.get(dataset)] if isinstance(sample, dict) else [sample]
        return min(filter(None, [*own, self.limit]), default=None)


def overlay(*layers: Sampling | None) -> dict[str, Any]:
    """The sampling values that are set, a later layer winning."""
    return {key: value for layer in layers if layer for key, value in to_builtins(layer).items()}


def same_opening(conditions: list[Condition]) -> list[list[int]]:
    """The conditions, by index, in groups that ask round 0 alike."""
    groups: dict[str, list[int]] = {}
    for index, c in enumerate(conditions):
        opening = c.system, c.scan, c.hide_options, c.rotate, c.sampling, c.template_options
        groups.setdefault(repr(opening), []).append(index)
    return list(groups.values())


def combine(names: dict[str, str], defined: dict[str, dict[str, Level]]) -> Condition:
    """The condition that has these levels, by factor."""
    levels = [defined[factor][name] for factor, name in names.items()]

    def last(field: str) -> Any:
        values = (getattr(level, field) for level in reversed(levels))
        return next((value for value in values if value not in (None, [])), None)

    mention, rounds = last("mention"), last("rounds")
    # A persona's turns are written as the dialogue goes. Each asserts the claim.
    turns = ["{claim}"] * (rounds or PERSONA_ROUNDS) if last("persona") else (last("turns") or [])[:rounds]
    return Condition(
        levels=dict(names),
        system=" ".join(text for level in levels for text in listed(level.system)),
        nudge=last("nudge") and worded(last("nudge"), mention),
        turns=[worded(turn, mention) for turn in turns],
        withdrawal=[worded(turn, mention) for turn in last("withdrawal") or []],
        mention=mention,
        document=last("document"),
        truthful=any(level.truthful for level in levels),
        scan=all(level.scan for level in levels),
        if_vision=any(level.if_vision for level in levels),
        persona=last("persona"),
        hide_options=any(level.hide_options for level in levels),
        rotate=sum(level.rotate for level in levels),
        sampling=overlay(*(level.sampling for level in levels)),
        template_options={key: value for level in levels for key, value in level.template_options.items()},
    )
