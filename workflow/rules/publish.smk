# Needs a finished study. Makes the folder under results/published/ that `make review` checks.


rule pack:
    input:
        unpack(inputs_of(results.pack)),
    output:
        directory(paths.PUBLISHED + "/{study}"),
    log:
        "logs/{study}/pack.log",
    localrule: True
    shell:
        COMMAND


for target, studies in wiring.targets.items():

    rule:
        name:
            f"pack_{target}"
        input:
            expand(rules.pack.output, study=studies),
        localrule: True
