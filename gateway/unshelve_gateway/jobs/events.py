"""A job's progress as server-sent events."""

import asyncio
from collections.abc import AsyncIterator
from itertools import takewhile

from fastapi.sse import ServerSentEvent
from sqlmodel import col

from unshelve.schemas.jobs import Job, Outcome
from unshelve_gateway.database import open_session
from unshelve_gateway.jobs.outcomes import as_outcome, outcomes_of
from unshelve_gateway.jobs.tables import OutcomeRow, find_job

_SECONDS_BETWEEN_LOOKS = 0.25
_OUTCOMES_A_LOOK = 500


async def events(job_id: str, position: int) -> AsyncIterator[ServerSentEvent]:
    """They come from the tables, so any gateway can send them, and go on from any position after a break."""
    shown: Job | None = None
    while True:
        job, outcomes = await asyncio.to_thread(_look, job_id, position)
        for outcome in outcomes:
            yield ServerSentEvent(event="page", id=str(outcome.position), data=outcome)
        position += len(outcomes)
        if len(outcomes) == _OUTCOMES_A_LOOK:
            continue
        if job != shown:
            yield ServerSentEvent(event="end" if job.ended else "progress", data=(shown := job))
        if job.ended:
            return
        await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)


def _look(job_id: str, position: int) -> tuple[Job, list[Outcome]]:
    """The job is read first, so that one that has ended has no pending outcome."""
    with open_session() as db:
        job = Job.model_validate(find_job(db, job_id))
        count = min(job.pages_done - position, _OUTCOMES_A_LOOK) if job.ended is None else _OUTCOMES_A_LOOK
        if count <= 0:
            return job, []
        rows = db.exec(outcomes_of(job_id, position).order_by(col(OutcomeRow.position)).limit(count))
        return job, list(takewhile(lambda each: each.status != "pending", (as_outcome(*row) for row in rows)))
