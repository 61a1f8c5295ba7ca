"""What happens before and after a run. This is the only module that looks at Snakemake's objects."""

import shlex
import sys
from pathlib import Path
from typing import Any

from holdfast.config.schema import listed
from holdfast.errors import listing
from holdfast.wiring.preflight import Pending, preflight
from holdfast.wiring.targets import Wiring, plain_errors


def _pending(workflow: Any, finished_too: bool = False) -> list[Pending]:
    return [
        Pending(job.rule.name, dict(job.wildcards.items()), str(job.input.settings), list(map(str, job.output)))
        for job in workflow.dag.needrun_jobs(exclude_finished=not finished_too)
        if "settings" in job.input.keys()  # noqa: SIM118
    ]


def _without(models: set[str], wiring: Wiring, workflow: Any) -> str:
    """Snakemake reads only the last --config, so this repeats the user's other settings."""
    others = [word for word in workflow.config_settings.config_args or [] if not word.startswith("leave_out=")]
    names = sorted({*listed(wiring.config.leave_out), *models})
    return shlex.join(["--config", *others, f"leave_out=[{','.join(names)}]"])


def before(wiring: Wiring, workflow: Any) -> None:
    limit = workflow.global_resources.get("gpu")
    problems = preflight(wiring.generation, _pending(workflow), limit.value if limit else None, workflow.non_local_exec)
    lines = [f"{', '.join(sorted(models))}: {text}" if models else text for text, models in problems.items()]
    if models := set().union(*problems.values()):
        lines[-1] += f"\nTo go on without these models, add: {_without(models, wiring, workflow)}"
    if lines:
        with plain_errors():
            raise listing("nothing was started, because this would fail", lines)


def after_success(workflow: Any) -> None:
    for job in _pending(workflow, finished_too=True):
        if job.rule == "build_report":
            print(f"Report: {Path(job.outputs[0]).resolve()}", file=sys.stderr)


def after_failure(wiring: Wiring, workflow: Any) -> None:
    unfinished = _pending(workflow)
    if any(job.rule in ("retrieve_dataset", "prepare_items", "render_document") for job in unfinished):
        return
    if models := {job.wildcards["model"] for job in unfinished if job.asks_model}:
        print(
            f"\nNot finished: {', '.join(sorted(models))}.",
            "Every reply so far is stored, and the same command goes on from there.",
            f"\nTo build the report without them, add: {_without(models, wiring, workflow)}",
            file=sys.stderr,
        )
