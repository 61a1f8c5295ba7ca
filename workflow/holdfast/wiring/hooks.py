"""What happens as the Snakefile is read, and before and after a run."""

import gc
import os
import shlex
import sys
import threading
from pathlib import Path
from typing import Any

from holdfast.config.schema import listed
from holdfast.errors import listing
from holdfast.step import OBJECTS_BETWEEN_COLLECTIONS, STARTED
from holdfast.studies.project import load_project
from holdfast.terminal import say
from holdfast.wiring import launcher
from holdfast.wiring.invocation import Invocation
from holdfast.wiring.lookup import Lookup
from holdfast.wiring.pending import Pending
from holdfast.wiring.schedule import Schedule
from holdfast.wiring.stamps import plain_errors
from holdfast.wiring.together import Together

DOWNLOADS_AT_ONCE = 3


def set_up(user: dict[str, Any], workflow: Any) -> tuple[Lookup, Schedule, Together]:
    # A whole study needs every library. A dry run needs none, and a single file perhaps few.
    is_whole = not any(word.startswith(("-n", "--dry", "results/")) for word in sys.argv)
    if STARTED in os.environ or (workflow.is_main_process and is_whole):
        launcher.connect(ahead=True)
    # Snakemake's own objects stay to the end, and the collector need not go through them again and again.
    gc.freeze()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    with plain_errors():
        lookup = Lookup(*load_project(user, workflow.configfiles, workflow.workdir_init))
    if "downloads" not in workflow.global_resources:
        workflow.register_resource("downloads", DOWNLOADS_AT_ONCE)
    own = [name for name in user.get("studies") or () if name in lookup.designs and lookup.designs[name].models]
    schedule = Schedule(lookup, Invocation(workflow, own))
    return lookup, schedule, Together(schedule, workflow)


def shown_at_the_end(summaries: list[str]) -> list[str]:
    """The `holdfast` command prints these files, even if no job had to run."""
    for summary in summaries:
        say("summary", str(Path(summary).resolve()))
    return summaries


def before(schedule: Schedule, together: Together, workflow: Any) -> None:
    jobs = _pending(workflow)
    if schedule.command == "plan":
        # Imported here, as is the check, so that a run with no model to ask starts quickly.
        from holdfast.wiring.plan import plan

        with plain_errors():
            print(plan(schedule, jobs))
        sys.exit(0)
    for job in (job for job in jobs if "junit" in job.step.arguments):
        # If this run fails before its gate, an earlier pass must not stand for it.
        Path(job.step.arguments["junit"]).unlink(missing_ok=True)
    if any(job.asks_model or job.rule == "prepare_items" for job in jobs):
        _check(schedule, jobs, workflow)
    if schedule.command == "doctor":
        models = {job.wildcards.model for job in jobs if job.asks_model}
        print(f"No problem was found for {', '.join(schedule.studies)}, with {len(models)} model(s) to run.")
        sys.exit(0)
    together.write_members(jobs)


def after_success(together: Together, workflow: Any) -> None:
    _finish(together)
    for job in _pending(workflow, finished_too=True):
        if job.rule == "build_report":
            say("aside", f"Report: {Path(job.step.arguments['page']).resolve()}")


def after_failure(lookup: Lookup, together: Together, workflow: Any) -> None:
    _finish(together)
    unfinished = _pending(workflow)
    if any(job.rule in ("retrieve_dataset", "prepare_items", "render_document", "try_gpus") for job in unfinished):
        return
    if models := {job.wildcards.model for job in unfinished if job.asks_model}:
        say(
            "ending",
            f"Not finished: {', '.join(sorted(models))}. Every reply so far is stored, and the same command goes on "
            f"from there.\nTo build the report without them, add: {_without(models, lookup, workflow)}",
        )


def _finish(together: Together) -> None:
    together.clean_up()
    # Snakemake would stay for a second more, to wake a scheduler that has ended.
    for thread in threading.enumerate():
        if isinstance(thread, threading.Timer):
            thread.cancel()
    gc.freeze()


def _check(schedule: Schedule, jobs: list[Pending], workflow: Any) -> None:
    from holdfast.wiring.preflight import Preflight

    preflight = Preflight(schedule, jobs)
    problems = preflight.problems()
    lines = [f"{', '.join(sorted(models))}: {text}" if models else text for text, models in problems.items()]
    if models := set().union(*problems.values()):
        lines[-1] += f"\nTo go on without these models, add: {_without(models, schedule.lookup, workflow)}"
    if lines:
        with plain_errors():
            raise listing("nothing was started, because this would fail", lines)
    if any(job.asks_model and schedule.gpus(job.wildcards) for job in jobs) and schedule.occupied:
        say("note", f"Note: {preflight.occupation()} Jobs take the other GPUs until it is free.")


def _pending(workflow: Any, finished_too: bool = False) -> list[Pending]:
    return [
        Pending(
            job.rule.name,
            job.wildcards,
            launcher.step_of(job.input, job.output, job.params, job.log),
            [str(path) for path in job.input if not path.is_ancient],
            [str(path) for path in job.output],
        )
        for job in workflow.dag.needrun_jobs(exclude_finished=not finished_too)
        if "code" in job.input.keys()  # noqa: SIM118
    ]


def _without(models: set[str], lookup: Lookup, workflow: Any) -> str:
    """Snakemake reads only the last --config, so this repeats the user's other settings."""
    others = [word for word in workflow.config_settings.config_args or [] if not word.startswith("leave_out=")]
    names = sorted({*listed(lookup.config.leave_out), *models})
    return shlex.join(["--config", *others, f"leave_out=[{','.join(names)}]"])
