"""The routes that every kind of job shares."""

from contextlib import suppress

from fastapi import APIRouter
from sqlmodel import col, select

from unshelve.schemas.jobs import Job, Outcome, OutcomeStatus
from unshelve_gateway.dependencies import Db, Limit, Start, TheJob, TheProject
from unshelve_gateway.documents.tables import DocumentRow
from unshelve_gateway.jobs.lifecycle import JobEnded, cancel
from unshelve_gateway.jobs.tables import JobRow, OutcomeRow

router = APIRouter(tags=["jobs"])


@router.get("/projects/{project}/jobs")
def list_jobs(db: Db, project: TheProject, start: Start = 0, limit: Limit = 100) -> list[Job]:
    """Newest first."""
    rows = select(JobRow).where(JobRow.project_id == project.id).order_by(col(JobRow.created).desc())
    return [Job.model_validate(row) for row in db.exec(rows.offset(start).limit(limit))]


@router.get("/jobs/{job_id}")
def get_job(job: TheJob) -> Job:
    """Ask again until `ended` is set."""
    return Job.model_validate(job)


@router.get("/jobs/{job_id}/outcomes")
def list_outcomes(
    db: Db, job: TheJob, status: OutcomeStatus | None = None, start: Start = 0, limit: Limit = 1000
) -> list[Outcome]:
    """What became of each page, in order, from the position `start` on."""
    rows = select(OutcomeRow, DocumentRow.name).join(DocumentRow)
    rows = rows.where(OutcomeRow.job_id == job.id, OutcomeRow.position >= start)
    if status:
        rows = rows.where(OutcomeRow.status == status)
    found = db.exec(rows.order_by(col(OutcomeRow.position)).limit(limit))
    return [Outcome.model_validate({**row.model_dump(), "name": name}) for row, name in found]


@router.post("/jobs/{job_id}/cancel")
def cancel_job(db: Db, job: TheJob) -> Job:
    """Stop the job. Pages that have been read stay so. A job that has ended stays as it is."""
    with suppress(JobEnded):
        cancel(job.id)
    db.refresh(job)
    return Job.model_validate(job)
