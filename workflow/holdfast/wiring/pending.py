"""The jobs that Snakemake is about to run, and whether one of them needs its model at all."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from holdfast.errors import HoldfastError
from holdfast.step import Step
from holdfast.wiring.invocation import ASKING_RULES


class Pending(NamedTuple):
    rule: str
    wildcards: Any
    step: Step
    inputs: list[str]
    outputs: list[str]

    @property
    def asks_model(self) -> bool:
        return self.rule in ASKING_RULES


class Rehearsal(TemporaryDirectory[str]):
    """Replays a job from the store. What it needs is prepared in a scratch folder, with no download or install."""

    def __init__(self, jobs: list[Pending]) -> None:
        super().__init__(prefix="holdfast-check-")
        self._makers = {output: job for job in jobs for output in job.outputs}
        self._prepared: dict[str, bool] = {}
        self._has_work: dict[str, bool] = {}

    def has_work(self, job: Pending) -> bool:
        if job.outputs[0] not in self._has_work:
            self._has_work[job.outputs[0]] = self._replay_misses(job)
        return self._has_work[job.outputs[0]]

    def _replay_misses(self, job: Pending) -> bool:
        try:
            if not Path(job.step.arguments["store"], "replies").exists() or not self._has_inputs(job):
                return True
            return bool(self._in_scratch(job).call("has_work"))
        except (HoldfastError, OSError):
            return True

    def census(self, job: Pending) -> Any:
        """What the job has still to ask, or None if not even its items are at hand."""
        step = Step(["holdfast.running.census"], self._in_scratch(job).arguments)
        if not all(
            self._prepare(self._makers[path]) for path in job.step.arguments["questions"] if path in self._makers
        ):
            return None
        can_replay = Path(job.step.arguments["store"], "replies").exists() and self._has_inputs(job)
        return step.call("run" if can_replay else "unasked")

    def _has_inputs(self, job: Pending) -> bool:
        return all(self._prepare(self._makers[path]) for path in job.inputs if path in self._makers)

    def _prepare(self, job: Pending) -> bool:
        """Whether the job's outputs could be made. A module that may fetch something has a `rehearse` that does not."""
        if job.outputs[0] not in self._prepared:
            step = self._in_scratch(job)
            if step.has("rehearse"):
                self._prepared[job.outputs[0]] = step.call("rehearse")
            else:
                self._prepared[job.outputs[0]] = self._has_inputs(job) and step.call() is None
        return self._prepared[job.outputs[0]]

    def _in_scratch(self, job: Pending) -> Step:
        def moved(value: Any) -> Any:
            if isinstance(value, list):
                return [moved(member) for member in value]
            return (
                str(Path(self.name, value.lstrip("/"))) if isinstance(value, str) and value in self._makers else value
            )

        return Step(job.step.modules, {name: moved(value) for name, value in job.step.arguments.items()})
