import os
import sys

from snakemake.utils import min_version

min_version("9.27")
sys.path.insert(0, os.path.join(workflow.basedir, "workflow"))

from holdfast.wiring import hooks, paths
from holdfast.wiring.generation import FIRST, one_of
from holdfast.wiring.settings import COMMAND
from holdfast.wiring.targets import Wiring, inputs_of

wiring = Wiring(config, workflow.configfiles, workflow.workdir_init)
generation, results = wiring.generation, wiring.results


report: "workflow/rules/captions/workflow.rst"


wildcard_constraints:
    study=one_of(wiring.designs),
    model="[^/]+",
    dataset="[^/]+",
    document="[^/]+",


# A review has no rule that could start a model.
if not wiring.config.review:

    include: "workflow/rules/data.smk"
    include: "workflow/rules/inference.smk"
    include: "workflow/rules/publish.smk"
    include: "workflow/rules/targets.smk"


include: "workflow/rules/analysis.smk"
include: "workflow/rules/report.smk"


# One target for each study, and for each group of studies.
for target in [name for name in wiring.targets if name != "demo"]:

    rule:
        name:
            target
        default_target: target == "all"
        input:
            inputs_of(wiring.target, target),
        localrule: True


onstart:
    hooks.before(wiring, workflow)


onsuccess:
    hooks.after_success(workflow)


onerror:
    hooks.after_failure(wiring, workflow)
