# Needs tables, figures and transcripts. Makes the report, the manifest and a summary for the terminal.


rule sample_dialogues:
    input:
        transcripts=find.each_model(TRANSCRIPT),
        trials=find.each_model(rules.code_replies.output.trials),
        replies=find.each_model(rules.code_replies.output.replies),
        questions=find.items_of(ITEMS),
        code=code("holdfast.report.sample_dialogues"),
        settings=settings(
            "sample_dialogues",
            models=find.models,
            datasets=find.datasets,
            documents=lambda w: find.design(w).documents,
        ),
    output:
        dialogues="resources/dialogues/{study}.json",
    log:
        "logs/{study}/sample_dialogues.log",
    priority: 1
    localrule: True
    params:
        store=STORE,
    run:
        step(input, output, params, log)


# The scorecard with which every report opens.
rule sum_up:
    input:
        trials=find.each_model(rules.code_replies.output.trials),
        code=code("holdfast.analysis.tabulate", lambda w: "holdfast.analysis.tables.scorecard", rule="sum_up"),
        settings=settings("sum_up", context=find.overview_context, replies=[], tables=[], table_names=[]),
    output:
        csv="resources/overview/{study}.csv",
        latex="resources/overview/{study}.tex",
    log:
        "logs/{study}/sum_up.log",
    localrule: True
    run:
        step(input, output, params, log)


rule build_report:
    input:
        tables=find.each_table(TABLE),
        figures=find.each_figure(PNG),
        provenance=find.each_model(rules.code_replies.output.provenance),
        overview=rules.sum_up.output.csv,
        dialogues=rules.sample_dialogues.output.dialogues,
        code=code("holdfast.report.build_report"),
        settings=settings("build_report", design=find.public_design, statistics=find.declarations, assets=report_assets),
    output:
        page="results/{study}/report.html",
        manifest="results/{study}/manifest.json",
        summary="results/{study}/summary.txt",
        private=directory("results/{study}/private"),
    log:
        "logs/{study}/build_report.log",
    localrule: True
    params:
        store=STORE,
    run:
        step(input, output, params, log)
