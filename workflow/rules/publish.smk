# Needs a finished study. Makes the folder under results/published/ that a review checks.


rule pack:
    input:
        transcripts=find.each_model(TRANSCRIPT),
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


for target, studies in find.targets.items():

    rule:
        name:
            f"pack_{target}"
        input:
            expand(rules.pack.output.folder, study=studies),
        localrule: True
