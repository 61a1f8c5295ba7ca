"""Runs one model through a study's protocol, and writes its transcript."""

import asyncio
import logging
import resource
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import uvloop

from holdfast.errors import HoldfastError
from holdfast.files import read_json
from holdfast.inference.asker import MAX_CONCURRENCY
from holdfast.protocols.transcripts import writing
from holdfast.running.job import Job
from holdfast.running.roles import Miss, Venue
from holdfast.running.run import Place, Run

log = logging.getLogger(__name__)


def run(job: Job) -> None:
    if job.together:
        log.debug("It ran together with other studies. The log of that is in logs/run_together/.")
        error = read_json(job.together)[job.transcript]
        if not error:
            made_ahead(job).replace(job.transcript)
    else:
        (error,) = run_in_turn([job], [job.transcript])
    if error:
        raise HoldfastError(error)


def made_ahead(job: Job) -> Path:
    """Where a transcript waits, if it was made together with others."""
    return Path(job.transcript).with_name(f".{Path(job.transcript).name}.ahead")


def run_in_turn(jobs: list[Job], transcripts: Sequence[str | Path]) -> list[str | None]:
    """Each job's error, if it has one. A job begins as the last replies of the one before are under way."""
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 8 * MAX_CONCURRENCY), hard))

    async def error_of(job: Job, transcript: str | Path, venue: Venue, place: Place) -> str | None:
        error = None
        try:
            with writing(transcript) as write:
                await Run(job, write, venue, place).all()
        except* (HoldfastError, OSError) as errors:
            error = f"{job.tested.name}: {errors.exceptions[0]}"
            if len(jobs) > 1:
                log.warning("%s has stopped, and the other studies go on. %s", job.study, error)
        finally:
            await place.end()
        return error

    async def in_turn() -> list[str | None]:
        tasks, place = [], None
        async with Venue(jobs) as venue:
            for job, transcript in zip(jobs, transcripts, strict=True):
                place = Place(place)
                tasks.append(asyncio.create_task(error_of(job, transcript, venue, place)))
                await place.all_begun.wait()
            return await asyncio.gather(*tasks)

    return uvloop.run(in_turn())


def has_work(job: Job) -> bool:
    """Whether the job would need a model, or could be answered from the store alone."""
    missed = False
    try:
        uvloop.run(Run(job, lambda line: None, None, Place(None)).all())
    except* (Miss, HoldfastError):
        missed = True
    return missed
