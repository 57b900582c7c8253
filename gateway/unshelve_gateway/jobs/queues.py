"""DBOS: its queues, and the start of each job's workflow."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from dbos import DBOS, DBOSConfig, SetEnqueueOptions, SetWorkflowID, error
from sqlmodel import Session, col, select

from unshelve.choices import Priority
from unshelve.schemas.jobs import Job, JobKind
from unshelve_gateway.database import open_session, sqlite_engine
from unshelve_gateway.jobs.lifecycle import announce_end
from unshelve_gateway.jobs.once import commit_once
from unshelve_gateway.jobs.tables import JobRow
from unshelve_gateway.settings import settings

PAGES = "pages"
TRAINING = "training"
IMPORTS = "imports"
_TURNS_A_PRIORITY = 2**29
_WORKFLOWS_VERSION = "2"
"""Raise it when a workflow's steps change. DBOS's default, a hash of the source, strands work at any edit."""
Workflow = Callable[[str], None]


@dataclass(frozen=True)
class _Kind:
    workflow: Workflow
    queue: str | None


_KINDS: dict[str, _Kind] = {}


def job_workflow(kind: JobKind, queue: str | None = None) -> Callable[[Workflow], Workflow]:
    """Make a function of a job's id the durable workflow of one kind of job."""

    def register(function: Workflow) -> Workflow:
        _KINDS[kind] = _Kind(DBOS.workflow(name=kind)(function), queue)
        return _KINDS[kind].workflow

    return register


def launch() -> None:
    """Start DBOS, which resumes the work that was under way."""
    DBOS(config=_configuration())
    DBOS.logger.addFilter(_is_no_cancellation)
    DBOS.launch()
    # Slots refill only at a poll. Each page wakes the queue as it ends, so the interval is a mere fallback.
    DBOS.register_queue(PAGES, worker_concurrency=2 * settings().cores + 2, polling_interval_sec=0.5)
    DBOS.register_queue(TRAINING, worker_concurrency=1)
    DBOS.register_queue(IMPORTS, worker_concurrency=4)
    with open_session() as db:
        # A job that was saved just before a crash has no workflow yet. For the others this does nothing.
        for job in db.exec(select(JobRow).where(JobRow.status == "queued").order_by(col(JobRow.created))):
            _start(job)


def submit(db: Session, job: JobRow) -> Job:
    """Commit a new job, and start it."""
    db.add(job)
    announce_end(db, job)
    reply = commit_once(db, Job.model_validate(job))
    if job.ended is None:
        _start(job)
    return reply


def in_turn(priority: str, position: int = 0) -> SetEnqueueOptions:
    """Within a priority early positions go first, so a short job is not stuck behind the rest of a long one."""
    return SetEnqueueOptions(priority=list(Priority).index(Priority(priority)) * _TURNS_A_PRIORITY + position + 1)


def _start(job: JobRow) -> None:
    kind = _KINDS[job.kind]
    with SetWorkflowID(job.id):
        if kind.queue:
            with in_turn(job.priority):
                DBOS.enqueue_workflow(kind.queue, kind.workflow, job.id)
            DBOS.wake_queue(kind.queue)
        else:
            DBOS.start_workflow(kind.workflow, job.id)


def _is_no_cancellation(record: logging.LogRecord) -> bool:
    """DBOS logs a traceback for each page that was being read when its job was cancelled."""
    return not (record.exc_info and isinstance(record.exc_info[1], error.DBOSAwaitedWorkflowCancelledError))


def _configuration() -> DBOSConfig:
    config = DBOSConfig(
        name="unshelve", application_version=_WORKFLOWS_VERSION, executor_id="gateway", log_level="WARNING"
    )
    if url := settings().database_url:
        config["system_database_url"] = url
    else:
        # Tasks are idempotent, so one whose end is lost in a power cut is merely done again.
        engine = sqlite_engine(settings().home / "tasks.db", "NORMAL")
        config["system_database_url"], config["system_database_engine"] = str(engine.url), engine
    return config
