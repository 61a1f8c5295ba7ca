# The targets that print something.

PLANNED = [find.designs[study] for study in find.targets[find.config.plan]]
# Items are counted where that needs no download, and otherwise estimated.
COUNTED = sorted({name for design in PLANNED for name in design.datasets if not find.download_suffix(name)})


rule demo:
    input:
        lambda wildcards: results_of(find.targets["demo"]),
        summaries=expand(rules.build_report.output.summary, study=find.targets["demo"]),
    localrule: True
    shell:
        "cat {input.summaries:q}"


rule plan:
    input:
        questions=expand(rules.prepare_items.output.folder, dataset=COUNTED),
        code=code("holdfast.running.plan"),
        settings=settings("plan", designs=PLANNED, counted=COUNTED),
    log:
        "logs/plan.log",
    localrule: True
    params:
        widths=lambda w: {name: schedule.width(model) for name, model in find.config.models.items()},
    run:
        step(input, output, params, log)


# The check before a run ends this one, so its command is never reached.
if "doctor" not in find.targets:

    rule doctor:
        input:
            lambda wildcards: results_of(schedule.studies),
        localrule: True
        shell:
            "true"
