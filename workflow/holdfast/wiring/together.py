"""Which jobs of this run share a server: those of one model and shard, in different studies, that are out of date.

Snakemake knows that only once the graph is built, so it is foreseen here from the files' times. A job that is
overlooked starts a server of its own, and one that is included for nothing is replayed from the store.
"""

import shutil
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

from snakemake.iocontainers import Wildcards

from holdfast.files import write_json
from holdfast.wiring.pending import Pending
from holdfast.wiring.schedule import Schedule

# Under the run's own name, so that a receipt which a killed run left behind is never taken for this one's.
FOLDER = "resources/together/{run}"
RECEIPT, MEMBERS = FOLDER + "/{models}/{shard}.json", FOLDER + "/{models}/{shard}.jobs.json"
# No rule makes this, so Snakemake passes over a rule that asks for it.
_NOT_SHARED = "resources/not-shared"


class Together:
    def __init__(self, schedule: Schedule, workflow: Any) -> None:
        self._schedule, self._lookup, self._workflow = schedule, schedule.lookup, workflow

    def receipt(self, wildcards: Any) -> str:
        """For one study's job."""
        path = self._receipt(wildcards)
        is_member = any(job.study == wildcards.study for job in self._groups.get(path, []))
        # A job in a process of its own has been chosen already, and its receipt is there.
        return path if is_member or not self._workflow.is_main_process else _NOT_SHARED

    def inputs(self, wildcards: Any) -> list[str]:
        jobs = self._groups.get(RECEIPT.format(**dict(wildcards.items())), [])
        return [*dict.fromkeys(str(path) for job in jobs for path in self._inputs(self._rule(job), job))]

    def as_one_job(self, of_job: Callable[[Any], Any]) -> Callable[[Any], Any]:
        """The jobs of a group all need the same GPUs, so any study that has these very models stands for them."""

        def of_group(wildcards: Any) -> Any:
            model = wildcards.models.partition("+")[0]
            jobs = (_job(name, model) for name, design in self._lookup.designs.items() if model in design.models)
            return of_job(next(job for job in jobs if self._models(job) == wildcards.models))

        return of_group

    def write_members(self, pending: list[Pending]) -> None:
        """Tells each group's job what its studies' own jobs would have been told."""
        for group in (job for job in pending if job.rule == "run_together"):
            members = [job.step.arguments for job in pending if job.step.arguments.get("together") in group.outputs]
            order = self._schedule.studies_asked_for
            write_json(group.step.arguments["members"], sorted(members, key=lambda job: order.index(job["study"])))

    def clean_up(self) -> None:
        shutil.rmtree(FOLDER.format(run=self._schedule.invocation.run_id), ignore_errors=True)

    @cached_property
    def _groups(self) -> dict[str, list[Any]]:
        """By receipt. A job on a cluster node is given its members, and has no need of these."""
        groups: dict[str, list[Any]] = defaultdict(list)
        for study in self._schedule.studies_asked_for if self._workflow.is_main_process else ():
            for name, model in self._lookup.designs[study].models.items():
                shards = range(1, model.shards + 1) if model.shards > 1 else [None]
                for job in (_job(study, name, shard) for shard in shards):
                    groups[self._receipt(job)] += [job] if self._lookup.served(job) else []
        due = {path: [*filter(self._is_due, jobs)] for path, jobs in groups.items() if len(jobs) > 1}
        return {path: jobs for path, jobs in due.items() if len(jobs) > 1}

    def _receipt(self, job: Any) -> str:
        run = self._schedule.invocation.run_id
        return RECEIPT.format(run=run, models=self._models(job), shard=job.get("shard") or 1)

    def _models(self, job: Any) -> str:
        """The model under test, and any user or judge that is served beside it."""
        return "+".join([job.model, *sorted(self._lookup.served(job).keys() - {job.model})])

    def _rule(self, job: Any) -> Any:
        return self._workflow.get_rule("run_shard" if job.get("shard") else "run_model")

    def _is_due(self, job: Any) -> bool:
        # A shard may have been deleted once it was merged.
        rules = self._rule(job), self._workflow.get_rule("run_model")
        outputs = [rule.expand_output(job)[0].transcript for rule in rules]
        made = next((Path(path).stat().st_mtime for path in outputs if Path(path).exists()), None)
        return not made or self._schedule.invocation.forces_all_asking or self._last_change(self._rule(job), job) > made

    def _last_change(self, rule: Any, wildcards: Any) -> float:
        """The time of the newest file that a job reads, or from which one of those is made."""
        times = [0.0]
        for path in self._inputs(rule, wildcards):
            times += [Path(path).stat().st_mtime] if Path(path).exists() else []
            makers = (maker for maker in self._workflow.rules if maker.is_producer(path))
            times += [self._last_change(maker, maker.get_wildcards(path)) for maker in makers]
        return max(times)

    @staticmethod
    def _inputs(rule: Any, wildcards: Any) -> list[Any]:
        return [path for path in rule.expand_input(dict(wildcards.items()))[0] if not path.is_ancient]


def _job(study: str, model: str, shard: int | None = None) -> Any:
    return Wildcards(fromdict={"study": study, "model": model} | ({"shard": str(shard)} if shard else {}))
