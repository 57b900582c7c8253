"""The tables of jobs and of their pages' outcomes."""

from datetime import datetime
from typing import Any

from sqlmodel import Field, Session, SQLModel

from unshelve.choices import Priority
from unshelve.schemas.jobs import TrainingReport
from unshelve_core.errors import NotFound, Problem
from unshelve_core.store import new_id
from unshelve_gateway.database import json_field, now


class JobRow(SQLModel, table=True):
    __tablename__ = "jobs"

    id: str = Field(default_factory=new_id, primary_key=True)
    """Also the id of its DBOS workflow."""
    project_id: str = Field(foreign_key="projects.id", index=True)
    kind: str
    plan: dict[str, Any] = json_field(dict[str, Any], default_factory=dict)
    """What each kind of job settles when it is submitted. Large input is in the store, at `input_key`."""
    priority: str = Priority.NORMAL
    status: str = "queued"
    stage: str = "Waiting for its turn"
    seconds_allowed: float | None = None
    seconds_worked: float = 0
    pages: int = 0
    pages_done: int = 0
    pages_failed: int = 0
    notes: list[str] = json_field(list[str], default_factory=list)
    report: TrainingReport | None = json_field(TrainingReport, default=None)
    problem: Problem | None = json_field(Problem, default=None)
    created: datetime = Field(default_factory=now)
    ended: datetime | None = Field(default=None, index=True)

    @property
    def input_key(self) -> str:
        return f"jobs/{self.id}/input.json"

    @property
    def progress(self) -> float:
        if self.status == "finished":
            return 1
        if self.seconds_allowed:
            return min(self.seconds_worked / self.seconds_allowed, 0.99)
        return self.pages_done / max(self.pages, 1)

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes = [*self.notes, text]

    def end(self, status: str) -> None:
        self.status, self.stage, self.ended = status, status.capitalize(), now()


class OutcomeRow(SQLModel, table=True):
    """One page of one job. It leaves the status `pending` once, in the transaction that saves the page's text."""

    __tablename__ = "outcomes"

    job_id: str = Field(foreign_key="jobs.id", primary_key=True)
    position: int = Field(primary_key=True)
    document_id: str = Field(foreign_key="documents.id")
    page: int | None
    """Its number when the job took it. Pages move and go, so they are found by `page_id`."""
    page_id: str | None = Field(default=None, index=True)
    note: str | None = None
    status: str = "pending"
    problem: Problem | None = json_field(Problem, default=None)


def find_job(db: Session, job_id: str) -> JobRow:
    job = db.get(JobRow, job_id)
    if job is None:
        raise NotFound(f"There is no job {job_id}.")
    return job
