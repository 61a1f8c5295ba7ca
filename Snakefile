import os
import sys

from snakemake.utils import min_version

min_version("9.27")
sys.path.insert(0, os.path.join(workflow.basedir, "workflow"))

from holdfast.wiring import hooks
from holdfast.wiring.launcher import step
from holdfast.wiring.lookup import one_of, paths, report_assets, studies_with
from holdfast.wiring.schedule import FIRST
from holdfast.wiring.stamps import code, outside_files, settings
from holdfast.wiring.together import MEMBERS, RECEIPT

# `find` looks a job's wildcards up in config. `schedule` gives jobs their GPUs, cores and order.
# `together` finds the jobs that can share a server.
find, schedule, together = hooks.set_up(config, workflow)

# The store is no declared output, since Snakemake deletes those when a job fails.
STORE = "store"
ITEMS = "resources/items/{dataset}"
# A review reads its transcripts from the packs.
TRANSCRIPT = os.path.join(find.config.review or "results", "{study}/transcripts/{model}.jsonl.gz")


report: "workflow/rules/captions/workflow.rst"


wildcard_constraints:
    study=one_of(find.designs),
    model="[^/]+",
    dataset="[^/]+",
    document="[^/]+",


# A review has no rule that could start a model.
if not find.config.review:

    include: "workflow/rules/data.smk"
    include: "workflow/rules/serving.smk"
    include: "workflow/rules/inference.smk"


include: "workflow/rules/analysis.smk"
include: "workflow/rules/report.smk"


def results_of(studies):
    """All that these studies make, so that deleting any of it brings it back."""
    files = expand(rules.delete_weights.output.receipt, model=schedule.owners.values()) if schedule.owners else []
    for study in studies:
        files += expand(TRANSCRIPT, study=study, model=find.models_of(study))
        files += expand([TABLE, LATEX], study=study, table=find.tables[study])
        files += expand([PNG, PDF], study=study, figure=find.figures[study])
        files += expand(rules.draw_sheet.output.sheet, study=study) if find.has_sheet(study) else []
        files += [path.format(study=study) for name, path in rules.build_report.output.items() if name != "private"]
    return files


def asked_for(studies):
    return results_of(studies) + hooks.shown_at_the_end(expand(rules.build_report.output.summary, study=studies))


# One target for each study, and for each group of studies.
for target, studies in find.targets.items():
    if target != "demo":

        rule:
            name:
                target
            default_target: target == "all"
            input:
                lambda wildcards, studies=studies: asked_for(studies),
            localrule: True


if not find.config.review:

    include: "workflow/rules/commands.smk"
    include: "workflow/rules/publish.smk"


onstart:
    hooks.before(schedule, together, workflow)


onsuccess:
    hooks.after_success(together, workflow)


onerror:
    hooks.after_failure(find, together, workflow)
