# Needs a finished study. Makes the folder under results/published/ that a review checks, or an export.


rule shorten_traces:
    input:
        transcript=TRANSCRIPT,
        code=code("holdfast.publish.shorten_traces", find.protocol_module),
    output:
        packed=temp("resources/packed/{study}/{model}.jsonl.gz"),
    log:
        "logs/{study}/shorten_traces/{model}.log",
    localrule: True
    run:
        step(input, output, params, log)


rule pack:
    input:
        transcripts=find.each_model(rules.shorten_traces.output.packed),
        tables=find.each_table(TABLE),
        figures=find.each_figure(PNG),
        manifest=rules.build_report.output.manifest,
        code=code("holdfast.publish.pack"),
        settings=settings(
            "pack", design=find.public_design, side_files=lambda w: [*find.design(w).study.side_files.values()]
        ),
    output:
        folder=directory("results/published/{study}"),
    log:
        "logs/{study}/pack.log",
    localrule: True
    run:
        step(input, output, params, log)


rule export:
    input:
        transcripts=find.each_model(TRANSCRIPT),
        trials=find.each_model(rules.code_replies.output.trials),
        replies=find.each_model(rules.code_replies.output.replies),
        questions=find.each_dataset(ITEMS),
        code=code("holdfast.publish.export"),
        settings=settings("export", design=find.public_design),
    output:
        folder=directory("results/{study}/export"),
    log:
        "logs/{study}/export.log",
    localrule: True
    params:
        store=STORE,
    run:
        step(input, output, params, log)


for target, studies in find.targets.items():
    for verb, folder in (("pack", rules.pack.output.folder), ("export", rules.export.output.folder)):
        if f"{verb}_{target}" not in find.targets:

            rule:
                name:
                    f"{verb}_{target}"
                input:
                    expand(folder, study=studies),
                localrule: True
