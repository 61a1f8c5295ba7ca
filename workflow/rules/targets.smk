# One target for each study and each group of studies, and `plan`.

for target in [name for name in wiring.targets if name != "demo"]:

    rule:
        name:
            target
        default_target: target == "all"
        input:
            inputs_of(wiring.target, target),
        localrule: True


if not wiring.config.review:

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
