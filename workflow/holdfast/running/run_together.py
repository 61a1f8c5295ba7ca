"""Takes one model through several studies on one server. Each study's own job then collects its transcript."""

from msgspec.structs import replace

from holdfast.files import read_json, write_json
from holdfast.running.job import Job
from holdfast.running.run_model import made_ahead, run_in_turn


def run(members: str, widths: dict[str, int], receipt: str) -> None:
    """The receipt gives each transcript's error, or null. One study's failure is not that of the others."""
    jobs = [replace(job, widths=widths) for job in read_json(members, list[Job])]
    errors = run_in_turn(jobs, [*map(made_ahead, jobs)])
    write_json(receipt, {job.transcript: error for job, error in zip(jobs, errors, strict=True)})
