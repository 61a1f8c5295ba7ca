"""Prints what each model of a study has still to be asked, and what that will take."""

import math
from collections.abc import Callable, Iterator

from holdfast.config.design import Design
from holdfast.config.schema import Model
from holdfast.inference.store import Pace
from holdfast.protocols.protocol import MODEL
from holdfast.running import census
from holdfast.running.census import Census, Tally
from holdfast.serving.sizes import weights_gb
from holdfast.wiring.pending import Pending, Rehearsal
from holdfast.wiring.schedule import Schedule

Range = tuple[float, float]
_ROW = "  {:26}{:>7}{:>20}{:>9}{:>10}{:>18}{:>20}{:>20}"
_HEADINGS = "model", "items", "requests", "GPUs", "disk (GB)", "tokens", "cost", "time"
_PROMPT_TOKENS, _SHORTEST_REPLY = (100, 2000), 10
_TOKENS_A_SECOND = {"on a CPU": (5, 60), "on GPUs": (500, 10_000), "at an endpoint": (30, 3000)}
_ASSUMED = (
    f"\nWhere a model has no stored replies, a prompt is taken to have {_PROMPT_TOKENS[0]} to {_PROMPT_TOKENS[1]:,} "
    f"tokens, and a reply {_SHORTEST_REPLY} to max_tokens. Tokens a second are taken to be "
    + ", ".join(f"{low:,} to {high:,} {where}" for where, (low, high) in _TOKENS_A_SECOND.items())
    + ".\nA first try with `--config sample=5` narrows all of these, and its replies are not asked for again."
)


def plan(schedule: Schedule, jobs: list[Pending]) -> str:
    with (rehearsal := Rehearsal(jobs)):
        lines = [line for study in schedule.studies for line in _of_study(schedule, study, jobs, rehearsal)]
    return "\n".join([*lines, _ASSUMED])


def _of_study(schedule: Schedule, study: str, jobs: list[Pending], rehearsal: Rehearsal) -> Iterator[str]:
    design, costs, fewest_clusters, is_estimated = schedule.lookup.designs[study], list[Range](), math.inf, False
    yield from (f"\n{study}", _ROW.format(*_HEADINGS))
    for name, model in design.models.items():
        own = [job for job in jobs if job.asks_model and (job.wildcards.study, job.wildcards.model) == (study, name)]
        if not own:
            yield f"  {name:26}nothing is left to ask"
            continue
        counted = [rehearsal.census(job) for job in own]
        parts = [part for part in counted if part] if all(counted) else [_typical(design, name)]
        is_estimated |= not all(counted)
        fewest_clusters = min(fewest_clusters, sum(part.clusters for part in parts))
        for role, player in schedule.lookup.roles(own[0].wildcards).items():
            entry, tally = player["model"], _added([part.roles[role] for part in parts])
            tokens, cost, seconds = _needs(tally, entry, player["sampling"].get("max_tokens", 0), model.shards)
            costs += [cost] if cost else []
            yield _ROW.format(
                name if role == MODEL else f"  {role}: {player['name']}",
                f"{sum(part.items for part in parts):,}" if role == MODEL else "",
                _span((tally.fewest, tally.most), "{:,.0f}".format),
                *_machines(entry, schedule.width(entry), model.shards),
                _span(tokens, _count),
                _span(cost, "{:,.2f}".format) if cost else "" if entry.is_local else "no price",
                _span(seconds, _duration),
            )
    yield from (f"  {name:26}not run: {reason}" for name, reason in design.not_run.items())
    if local := [model for model in (design.models | design.partners).values() if model.is_local]:
        yield f"  Weights in all: {sum(weights_gb(model) or 0 for model in local):,.1f} GB."
    if costs:
        total = sum(low for low, _ in costs), sum(high for _, high in costs)
        yield f"  Cost in all: {_span(total, '{:,.2f}'.format)}."
    if 0 < fewest_clusters < math.inf:
        yield (
            f"  A rate near 50% will have an interval of about ±{_half_width(fewest_clusters):.0f} points if every "
            f"first answer is right, and ±{_half_width(fewest_clusters / 2):.0f} if half are."
        )
    if is_estimated:
        yield "  Some data is not downloaded here, so its size is estimated."


def _typical(design: Design, name: str) -> Census:
    sizes: list[float] = []
    for dataset, entry in design.datasets.items():
        count, mean_size = entry.typical or (0, 0)
        sizes += ([mean_size] * count)[: entry.sample][: design.sample(name, dataset)]
    conditions = census.asked_of(design.conditions, design.models[name].vision)
    roles = census.requests(design.study.protocol, conditions, [MODEL, *design.study.partners], sizes)
    return Census(len(sizes), len(sizes), roles)


def _added(shards: list[Tally]) -> Tally:
    counts = ("fewest", "most", "stored", "prompt_tokens", "completion_tokens")
    sums = {name: sum(getattr(shard, name) for shard in shards) for name in counts}
    return Tally(**sums, pace=shards[0].pace)


def _needs(tally: Tally, model: Model, max_tokens: int, shards: int) -> tuple[Range, Range | None, Range]:
    """Tokens, money and seconds."""
    prompt: Range = _PROMPT_TOKENS
    reply: Range = min(_SHORTEST_REPLY, max_tokens), max_tokens
    if tally.completion_tokens:
        prompt, reply = ((total / tally.stored,) * 2 for total in (tally.prompt_tokens, tally.completion_tokens))
    low, high = (tally.fewest * prompt[0], tally.fewest * reply[0]), (tally.most * prompt[1], tally.most * reply[1])
    cost = (model.price.of(*low), model.price.of(*high)) if model.price else None
    least, most = min(_seconds(*low, tally.pace, model)), max(_seconds(*high, tally.pace, model))
    return (sum(low), sum(high)), cost, (least / shards, most / shards)


def _seconds(prompt_tokens: float, reply_tokens: float, pace: Pace | None, model: Model) -> list[float]:
    """Two estimates. Of a measured pace, it is not known how much of the time went into reading the prompts."""
    if not pace:
        place = "on GPUs" if model.needs_gpu else "on a CPU" if model.is_local else "at an endpoint"
        return [reply_tokens / speed for speed in _TOKENS_A_SECOND[place]]
    if_prompts_are_free = reply_tokens / pace.tokens
    if_they_cost_as_much = (prompt_tokens + reply_tokens) / (pace.prompt_tokens + pace.tokens)
    return [pace.seconds * if_prompts_are_free, pace.seconds * if_they_cost_as_much]


def _machines(model: Model, width: int, shards: int) -> tuple[str, str]:
    """GPUs and disk."""
    if not model.is_local:
        return "imported" if model.imported else "endpoint", "0"
    disk = weights_gb(model)
    return f"{shards} x {width}" if shards > 1 else str(width), f"{disk:.1f}" if disk else "unknown"


def _half_width(clusters: float) -> float:
    """In points, and close to Clopper-Pearson's."""
    return min(50, 98 / math.sqrt(clusters + 3.84) + 50 / clusters)


def _span(ends: Range, shown: Callable[[float], str]) -> str:
    return " to ".join(dict.fromkeys(map(shown, ends)))


def _count(number: float) -> str:
    size, letter = next((each for each in ((1e9, "B"), (1e6, "M"), (1e3, "k")) if number >= each[0]), (1, ""))
    return f"{number / size:.3g}{letter}"


def _duration(seconds: float) -> str:
    if seconds >= 5400:
        return f"{seconds / 3600:,.0f} h"
    return f"{seconds / 60:.0f} min" if seconds >= 90 else f"{seconds:.0f} s"
