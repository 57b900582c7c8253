"""The routes that every kind of job shares."""

from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Header, Query
from fastapi.sse import EventSourceResponse, ServerSentEvent
from sqlmodel import select

from unshelve.schemas.jobs import Job, JobKind, JobStatus, Outcome, OutcomeStatus
from unshelve.schemas.listing import Listing
from unshelve_gateway.dependencies import LARGEST_INTEGER, Db, TheJob, TheProject
from unshelve_gateway.jobs.events import events
from unshelve_gateway.jobs.lifecycle import JobEnded, cancel
from unshelve_gateway.jobs.outcomes import as_outcome, outcomes_of
from unshelve_gateway.jobs.tables import JobRow, OutcomeRow
from unshelve_gateway.paging import Paging

router = APIRouter(tags=["jobs"])


@router.get("/projects/{project}/jobs")
def list_jobs(
    db: Db, project: TheProject, paging: Paging, status: JobStatus | None = None, kind: JobKind | None = None
) -> Listing[Job]:
    """Newest first."""
    rows = select(JobRow).filter_by(project_id=project.id)
    rows = rows.filter_by(**{name: value for name, value in (("status", status), ("kind", kind)) if value})
    return paging.of(db, rows, [JobRow.created, JobRow.id], Job.model_validate, descending=True)


@router.get("/jobs/{job_id}")
def get_job(job: TheJob) -> Job:
    """Ask again until `ended` is set, or follow the job's `events`."""
    return Job.model_validate(job)


@router.get("/jobs/{job_id}/outcomes")
def list_outcomes(
    db: Db,
    job: TheJob,
    paging: Paging,
    status: OutcomeStatus | None = None,
    start: Annotated[int, Query(ge=0, le=LARGEST_INTEGER, description="The first position to list.")] = 0,
) -> Listing[Outcome]:
    """What became of each page, in order."""
    rows = outcomes_of(job.id, start)
    return paging.of(db, rows.where(OutcomeRow.status == status) if status else rows, [OutcomeRow.position], as_outcome)


@router.get("/jobs/{job_id}/events", response_class=EventSourceResponse)
async def follow_job(
    db: Db, job: TheJob, last_event_id: Annotated[int, Header(ge=-1, lt=LARGEST_INTEGER)] = -1
) -> AsyncIterator[ServerSentEvent]:
    """Server-sent events: `page` with each outcome in order, `progress` with the job as it changes, and `end`.

    After a break, send `Last-Event-ID` to go on with the next outcome.
    """
    db.close()  # A stream may last for hours, and must not hold a connection to the database.
    async for event in events(job.id, last_event_id + 1):
        yield event


@router.post("/jobs/{job_id}/cancel")
def cancel_job(db: Db, job: TheJob) -> Job:
    """Stop the job. Pages that have been read stay so. A job that has ended stays as it is."""
    with suppress(JobEnded):
        cancel(job.id)
    db.refresh(job)
    return Job.model_validate(job)
