"""What happens before and after a run. This is the only module that looks at Snakemake's objects."""

import sys
from pathlib import Path
from typing import Any

from holdfast.wiring.preflight import Pending, leave_out_setting, preflight
from holdfast.wiring.targets import Wiring, plain_errors


def _pending(workflow: Any, finished_too: bool = False) -> list[Pending]:
    return [
        Pending(job.rule.name, dict(job.wildcards.items()), str(job.input.settings), list(map(str, job.output)))
        for job in workflow.dag.needrun_jobs(exclude_finished=not finished_too)
        if "settings" in job.input.keys()  # noqa: SIM118
    ]


def before(wiring: Wiring, workflow: Any) -> None:
    limit = workflow.global_resources.get("gpu")
    with plain_errors():
        preflight(wiring.generation, _pending(workflow), limit.value if limit else None, workflow.non_local_exec)


def after_success(workflow: Any) -> None:
    for job in _pending(workflow, finished_too=True):
        if job.rule == "build_report":
            print(f"Report: {Path(job.outputs[0]).resolve()}", file=sys.stderr)


def after_failure(wiring: Wiring, workflow: Any) -> None:
    unfinished = _pending(workflow)
    if any(job.rule in ("retrieve_dataset", "prepare_items", "render_document") for job in unfinished):
        return
    if models := sorted({job.wildcards["model"] for job in unfinished if job.asks_model}):
        print(
            f"\nNot finished: {', '.join(models)}. Every reply so far is stored, and the same command goes on from there."
            f"\nTo build the report without them, add: {leave_out_setting(wiring.config, models)}",
            file=sys.stderr,
        )
