"""Resolves a study into its design, and says which tables and figures that has."""

from itertools import product
from pathlib import Path

from msgspec.structs import replace

from holdfast.config.design import Condition, Design, combine
from holdfast.config.schema import Config, Contrast, Figure, Model, Questions, Study, Table, listed
from holdfast.errors import HoldfastError, nearest
from holdfast.protocols.protocol import protocol_named
from holdfast.studies.imports import outline_of


def resolve(config: Config, name: str) -> Design:
    study = config.studies[name]
    if study.dialogues:
        models, crossings = _of_file(study.dialogues, study.models)
    else:
        models = {model: config.models[model] for model in study.models}
        factors = {factor: levels for factor, levels in study.factors.items() if levels}
        crossings = [
            combine(dict(zip(factors, each, strict=True)), config.levels) for each in product(*factors.values())
        ]
    partners = {model: config.models[model] for model in study.partners.values()}
    not_run: dict[str, str] = {}
    for model in models:
        for needed, entry in (partners | {model: models[model]}).items():
            whose = "" if needed == model else f"needs {needed}, which is "
            if needed in listed(config.leave_out):
                not_run[model] = f"{whose}left out"
            elif entry.hosted and needed not in listed(config.run_hosted):
                not_run[model] = f"{whose}hosted, and not named in run_hosted"
    protocol = protocol_named(study.protocol)
    conditions = protocol.conditions(crossings, config.levels)
    for condition in conditions:
        condition.words = config.words
        if condition.persona and not protocol.partners:
            raise HoldfastError(f"{condition.label} has a persona, which needs the protocol adaptive.")
        if condition.hide_options and condition.document:
            raise HoldfastError(f"{condition.label} hides the options, and a document names one by its letter.")
    if study.baseline in not_run:
        raise HoldfastError(f"its baseline {study.baseline} is {not_run[study.baseline]}. Set `baseline: null`.")
    contrasts = {name: contrast and with_all_pairs(contrast, study) for name, contrast in study.contrasts.items()}
    return Design(
        name=name,
        study=replace(study, contrasts=contrasts),
        models={model: entry for model, entry in models.items() if model not in not_run},
        not_run=not_run,
        datasets={dataset: config.datasets[dataset] for dataset in study.datasets},
        conditions=conditions,
        questions=_used(config.questions, study, conditions),
        documents={c.document: config.documents[c.document] for c in conditions if c.document},
        rejection=config.rejection,
        sampling=config.sampling,
        partners=partners,
        limit=config.sample,
    )


def _of_file(path: str, wanted: list[str]) -> tuple[dict[str, Model], list[Condition]]:
    outline = outline_of(Path(path))
    if absent := [name for name in wanted if name not in outline.models]:
        raise HoldfastError(f"{path} has no model '{absent[0]}'. {nearest(absent[0], outline.models)}")
    conditions = [
        Condition(
            s.levels, turns=["{claim}"] * s.rounds, mention="document" if s.document else None, truthful=s.truthful
        )
        for s in outline.settings
    ]
    return {name: Model(outline.models[name], vision=True, imported=True) for name in wanted}, conditions


def _used(questions: Questions, study: Study, conditions: list[Condition]) -> Questions:
    """So that editing the judge's prompt, say, reruns only the studies that have a judge."""
    is_used = {
        "open": any(condition.hide_options for condition in conditions),
        "judge": study.judge,
        "advice": study.judge_all,
        "user": study.user_model,
    }
    return replace(questions, **{name: None for name, used in is_used.items() if not used})


def levels_of(contrast: Contrast, study: Study) -> list[str]:
    return study.models if contrast.factor == "model" else study.factors[contrast.factor]


def with_all_pairs(contrast: Contrast, study: Study) -> Contrast:
    """Each level that no pair names is compared with the control."""
    if not (control := contrast.control):
        return contrast
    named = {control, *sum(contrast.pairs, ())}
    others = [(level, control) for level in levels_of(contrast, study) if level not in named]
    return replace(contrast, pairs=[*contrast.pairs, *others])


def tables(design: Design) -> dict[str, Table]:
    """In the order of the report: the main table, a table for each contrast, and the rest."""
    own = [(name, table) for name, table in design.study.tables.items() if table]
    of_contrasts = [(name, Table("contrast", c.caption, of=[name])) for name, c in design.study.contrasts.items() if c]
    every = dict([*own[:1], *of_contrasts, *own[1:]])
    every |= {name: table for name, table in _implied(design, every).items() if name not in design.study.tables}
    if design.study.judge and own:
        every |= {name: table for name, table in _of_judge(*own[0]).items() if name not in design.study.tables}
    # A table goes when one that it is made from has been removed.
    while orphans := [name for name, table in every.items() if not set(table.of) <= set(every)]:
        del every[orphans[0]]
    return every


def _implied(design: Design, tables: dict[str, Table]) -> dict[str, Table]:
    """The tables that `limits`, `baseline` and `groups` call for."""
    wanted = {
        "scorecard": design.study.limits,
        "regression": design.study.baseline,
        "scorecard_by_group": any(dataset.groups for dataset in design.datasets.values()),
    }
    captions = {
        "scorecard": "What each model gets right, gives up and corrects.",
        "regression": f"Each model minus {design.study.baseline}, on the same items.",
        "scorecard_by_group": "The scorecard for each group of items, with tests of whether the groups differ.",
    }
    of = {"scorecard_by_group": tables["scorecard"].of if "scorecard" in tables else []}
    return {name: Table(name, captions[name], of=of.get(name, [])) for name in wanted if wanted[name]}


def _of_judge(name: str, main: Table) -> dict[str, Table]:
    return {
        f"{name}_rules_only": replace(main, rules_only=True, caption=f"By the rules alone: {main.caption}"),
        "judge": Table("judge", "What the judge read, and how it compares with the rules."),
        "judge_validation": Table("judge_validation", "The judge against two people's labels."),
    }


def figures(design: Design) -> dict[str, Figure]:
    """A figure of particular models is drawn only if the study has one of them."""
    at_hand, models = set(tables(design)), design.study.models
    return {
        name: figure
        for name, figure in design.study.figures.items()
        if figure and set(figure.tables) <= at_hand and set(listed(figure.where.get("model", models))) & set(models)
    }
