"""The outcomes of a job's pages: opening them, settling each once, and listing them."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlmodel import Session, insert, select
from sqlmodel.sql.expression import Select

from unshelve.schemas.jobs import Outcome
from unshelve_core.errors import Problem
from unshelve_gateway.documents.tables import DocumentRow
from unshelve_gateway.jobs.tables import JobRow, OutcomeRow


class Task(NamedTuple):
    """An outcome as it begins."""

    document_id: str
    page: int | None
    page_id: str | None
    status: str = "pending"
    problem: Problem | None = None

    @classmethod
    def of_unusable(cls, document: DocumentRow) -> "Task":
        return cls(document.id, None, None, "failed", document.problem)


def open_outcomes(db: Session, job: JobRow, tasks: Iterable[Task]) -> None:
    """The tasks are all drawn before anything is written, so the database is locked only briefly."""
    rows = [{"job_id": job.id, "position": position, **task._asdict()} for position, task in enumerate(tasks)]
    db.add(job)
    db.flush()
    if rows:
        db.connection().execute(insert(OutcomeRow), rows)
    job.pages = len(rows)
    _count(job, [row["status"] for row in rows if row["status"] != "pending"])


def settle(job: JobRow, outcome: OutcomeRow, status: str) -> bool:
    """Whether this is the page's first and only result."""
    if outcome.status != "pending":
        return False
    outcome.status = status
    _count(job, [status])
    return True


def _count(job: JobRow, settled: list[str]) -> None:
    job.pages_done += len(settled)
    job.pages_failed += settled.count("failed")
    if job.pages_done == job.pages:
        job.end("finished")


def outcomes_of(job_id: str, start: int) -> Select[OutcomeRow, str]:
    """Rows for `as_outcome`."""
    rows = select(OutcomeRow, DocumentRow.name).join(DocumentRow)
    return rows.where(OutcomeRow.job_id == job_id, OutcomeRow.position >= start)


def as_outcome(row: OutcomeRow, document_name: str) -> Outcome:
    return Outcome.model_validate({**row.model_dump(), "name": document_name})
