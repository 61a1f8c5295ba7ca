# The targets that print something.


rule demo:
    input:
        lambda wildcards: results_of(find.targets["demo"]),
        summaries=expand(rules.build_report.output.summary, study=find.targets["demo"]),
    localrule: True
    shell:
        "cat {input.summaries:q}"


# These two look at the jobs that would run, and end the run before it starts. So their command is never reached.
for command in ("doctor", "plan"):
    if command not in find.targets:

        rule:
            name:
                command
            input:
                lambda wildcards: results_of(schedule.studies),
            localrule: True
            shell:
                "true"


# A gate has no output, so that it runs every time, and so that its JUnit file stays when it fails.
for study in find.designs:
    if f"check_{study}" not in find.targets:

        rule:
            name:
                f"check_{study}"
            input:
                lambda wildcards, study=study: asked_for([study]),
                tables=lambda wildcards, study=study: expand(TABLE, study=study, table=find.gated_tables(study)),
                code=code("holdfast.report.gate", rule=f"check_{study}"),
                settings=settings(f"check_{study}", design=find.designs[study]),
            log:
                f"logs/{study}/check.log",
            localrule: True
            params:
                store=STORE,
                budget=schedule.budget,
                junit=f"results/{study}/check.xml",
            run:
                step(input, output, params, log)
