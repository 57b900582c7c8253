"""Changing a job, which many threads do at once, and ending it early."""

from collections.abc import Iterator
from contextlib import contextmanager

from dbos import DBOS
from sqlmodel import Session, col, update

from unshelve_gateway.database import open_session
from unshelve_gateway.jobs.tables import JobRow, OutcomeRow, find_job
from unshelve_gateway.webhooks.outbox import announce


class JobEnded(Exception):
    """The job was cancelled, or has ended otherwise, so what is left of its work must stop."""


@contextmanager
def changing(job_id: str) -> Iterator[tuple[Session, JobRow]]:
    """A transaction that has the job to itself. An ended job never changes: it raises `JobEnded`."""
    with open_session() as db, db.begin():
        # A write takes the lock on both databases, where SELECT FOR UPDATE does nothing on SQLite.
        unended = update(JobRow).where(col(JobRow.id) == job_id, col(JobRow.ended).is_(None))
        if not db.connection().execute(unended.values(status="running")).rowcount:
            raise JobEnded(job_id)
        job = find_job(db, job_id)
        yield db, job
        announce_end(db, job)


def announce_end(db: Session, job: JobRow) -> None:
    if job.ended:
        announce(db, job.project_id, "job", job.id, job.status)


def cancel(job_id: str) -> None:
    """Pages that are being read are not saved. A training sees the job's end, and stops its own run."""
    with changing(job_id) as (db, job):
        end_early(db, job, "cancelled")
    if job.pages:
        DBOS.cancel_workflow(job_id, cancel_children=True)


def end_early(db: Session, job: JobRow, status: str) -> None:
    job.end(status)
    db.exec(update(OutcomeRow).filter_by(job_id=job.id, status="pending").values(status="cancelled"))
