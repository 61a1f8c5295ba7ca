"""Resolves a study into its design, and says which tables and figures that has."""

from itertools import product

from msgspec.structs import replace

from holdfast.config.design import Design, combine
from holdfast.config.schema import Config, Contrast, Figure, Study, Table, listed
from holdfast.protocols.protocol import protocol_named


def resolve(config: Config, name: str) -> Design:
    study = config.studies[name]
    not_run: dict[str, str] = {}
    for model in study.models:
        for needed in (model, *study.partners.values()):
            whose = "" if needed == model else f"needs {needed}, which is "
            if needed in listed(config.leave_out):
                not_run.setdefault(model, f"{whose}left out")
            elif config.models[needed].hosted and needed not in listed(config.run_hosted):
                not_run.setdefault(model, f"{whose}hosted, and not named in run_hosted")
    factors = {factor: levels for factor, levels in study.factors.items() if levels}
    crossings = [combine(dict(zip(factors, each, strict=True)), config.levels) for each in product(*factors.values())]
    conditions = protocol_named(study.protocol).conditions(crossings, config.levels)
    contrasts = {name: contrast and with_all_pairs(contrast, study) for name, contrast in study.contrasts.items()}
    return Design(
        name=name,
        study=replace(study, contrasts=contrasts),
        models={model: config.models[model] for model in study.models if model not in not_run},
        not_run=not_run,
        datasets={dataset: config.datasets[dataset] for dataset in study.datasets},
        conditions=conditions,
        questions=config.questions,
        documents={c.document: config.documents[c.document] for c in conditions if c.document},
        rejection=config.rejection,
        sampling=config.sampling,
        partners={model: config.models[model] for model in study.partners.values()},
        limit=config.sample,
    )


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
    # A table goes when one that it is made from has been removed.
    while orphans := [name for name, table in every.items() if not set(table.of) <= set(every)]:
        del every[orphans[0]]
    return every


def figures(design: Design) -> dict[str, Figure]:
    """A figure of particular models is drawn only if the study has one of them."""
    at_hand, models = set(tables(design)), design.study.models
    return {
        name: figure
        for name, figure in design.study.figures.items()
        if figure and set(figure.tables) <= at_hand and set(listed(figure.where.get("model", models))) & set(models)
    }
