"""What the user asked for on the command line. Snakemake knows most of it only after it has read the Snakefile."""

import os
from typing import Any

ASKING_RULES = ("run_model", "run_shard", "run_endpoint", "run_import", "take_transcript", "take_shard")
_FORCED = "HOLDFAST_FORCED"


class Invocation:
    def __init__(self, workflow: Any, own_studies: list[str]) -> None:
        """`own_studies` are those in the user's config."""
        self._workflow, self.own_studies = workflow, own_studies

    @property
    def targets(self) -> list[str]:
        return sorted(map(str, self._workflow.dag_settings.targets))

    @property
    def gpu_limit(self) -> int | None:
        limit = self._workflow.global_resources.get("gpu")
        return limit.value if limit else None

    @property
    def download_limit(self) -> int:
        return self._workflow.global_resources["downloads"].value

    @property
    def on_cluster(self) -> bool:
        """Whether jobs go to other machines than this one."""
        workflow = self._workflow
        return bool(workflow.is_main_process and workflow.executor_plugin and workflow.non_local_exec)

    @property
    def default_resources(self) -> list[str]:
        return list(getattr(self._workflow.resource_settings.default_resources, "args", []))

    @property
    def run_id(self) -> str:
        """The same for all jobs of this run, on whichever machine."""
        return os.environ.setdefault("HOLDFAST_RUN", os.urandom(8).hex())

    @property
    def forces_all_asking(self) -> bool:
        return bool(self._workflow.dag_settings.forceall or self._forced_names & set(ASKING_RULES))

    @property
    def _forced_names(self) -> set[str]:
        settings = self._workflow.dag_settings
        return set(map(str, {*settings.forcerun, *(settings.targets if settings.forcetargets else ())}))

    def is_forced(self, wildcards: Any) -> bool:
        """A cluster job is always told to force its own target, so it learns of the user's wish from a variable."""
        if self._workflow.is_main_process:
            names_transcript = any(name.endswith(".jsonl.gz") for name in self._forced_names)
            os.environ[_FORCED] = "1" if self.forces_all_asking or names_transcript else ""
        return bool(os.environ.get(_FORCED))
