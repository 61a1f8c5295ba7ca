# Needs tables, figures and transcripts. Makes the report, the manifest and a summary for the terminal.


rule sample_dialogues:
    input:
        unpack(inputs_of(results.sample_dialogues)),
    output:
        paths.DIALOGUES,
    log:
        "logs/{study}/sample_dialogues.log",
    localrule: True
    shell:
        COMMAND


rule build_report:
    input:
        unpack(inputs_of(results.build_report)),
    output:
        page=paths.REPORT,
        manifest=paths.MANIFEST,
        summary=paths.SUMMARY,
    log:
        "logs/{study}/build_report.log",
    localrule: True
    shell:
        COMMAND
