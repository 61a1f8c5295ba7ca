# The two targets that print something.


rule demo:
    input:
        inputs_of(wiring.target, "demo"),
        summaries=expand(paths.SUMMARY, study=wiring.targets["demo"]),
    localrule: True
    shell:
        "cat {input.summaries:q}"


rule plan:
    input:
        unpack(inputs_of(wiring.plan)),
    log:
        "logs/plan.log",
    localrule: True
    shell:
        COMMAND
