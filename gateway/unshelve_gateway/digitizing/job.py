"""The digitize job: one durable task a page."""

from collections.abc import Iterable
from contextlib import suppress

from dbos import DBOS
from sqlmodel import Session, col, select

from unshelve_core.errors import NotFound, Problem
from unshelve_gateway.database import open_session
from unshelve_gateway.digitizing.reading import Plan, read
from unshelve_gateway.documents.intake import naming
from unshelve_gateway.documents.layers import save_reading, to_read
from unshelve_gateway.documents.tables import PageRow, find_document, hold_page
from unshelve_gateway.jobs.lifecycle import JobEnded, changing
from unshelve_gateway.jobs.outcomes import Task, open_outcomes, settle
from unshelve_gateway.jobs.queues import PAGES, in_turn, job_workflow
from unshelve_gateway.jobs.tables import JobRow, OutcomeRow, find_job
from unshelve_gateway.jobs.work import problem_of


def new_job(db: Session, project_id: str, tasks: Iterable[Task], plan: Plan, priority: str) -> JobRow:
    job = JobRow(project_id=project_id, kind="digitize", plan=plan.model_dump(), notes=plan.notes, stage="Reading")
    job.priority = priority
    open_outcomes(db, job, tasks)
    return job


@job_workflow("digitize")
def digitize(job_id: str) -> None:
    with suppress(JobEnded):
        with changing(job_id) as (_, job):
            priority = job.priority
        positions = pending_positions(job_id)
        for turn, position in enumerate(positions):
            enqueue(job_id, position, priority, turn)
            if turn < 32 or position == positions[-1]:
                DBOS.wake_queue(PAGES)


@DBOS.step(name="pending")
def pending_positions(job_id: str) -> list[int]:
    """It is a step, since a workflow that runs again must enqueue the same pages in the same order."""
    pending = select(OutcomeRow.position).where(OutcomeRow.job_id == job_id, OutcomeRow.status == "pending")
    with open_session() as db:
        return list(db.exec(pending.order_by(col(OutcomeRow.position))))


def enqueue(job_id: str, position: int, priority: str, turn: int) -> None:
    with in_turn(priority, turn):
        DBOS.enqueue_workflow(PAGES, read_page, job_id, position)


@DBOS.workflow(name="read-page")
def read_page(job_id: str, position: int) -> None:
    """It needs no recorded step: done twice, it finds the outcome settled and changes nothing."""
    with suppress(JobEnded):
        try:
            while not _read_and_save(job_id, position):
                pass
        except JobEnded:
            raise
        except Exception as error:
            fail_page(job_id, position, problem_of(error))
    DBOS.wake_queue(PAGES)


def _read_and_save(job_id: str, position: int) -> bool:
    """False where the page got other lines or another scan meanwhile, so that it must be read again with those."""
    with open_session() as db:
        outcome = db.get_one(OutcomeRow, (job_id, position))
        if outcome.status != "pending":
            return True
        plan = Plan.model_validate(find_job(db, job_id).plan)
        given = to_read(db, _page_of(db, outcome), plan.new_lines)
    result = read(given, plan)
    with changing(job_id) as (db, job):
        hold_page(db, page := _page_of(db, outcome))
        if to_read(db, page, plan.new_lines) != given:
            return False
        if settle(job, db.get_one(OutcomeRow, (job_id, position)), "blank" if result.is_blank else "text"):
            save_reading(db, page, given.layout or result.layout, result.layers, result.engines)
            for note in result.notes:
                job.note(note)
    return True


def _page_of(db: Session, outcome: OutcomeRow) -> PageRow:
    page = db.get(PageRow, outcome.page_id)
    if page is None:
        raise NotFound("The page has been removed.")
    return page


def fail_page(job_id: str, position: int, problem: Problem) -> None:
    with changing(job_id) as (db, job):
        outcome = db.get_one(OutcomeRow, (job_id, position))
        document = find_document(db, outcome.document_id)
        is_all_of_it = document.pages == 1 and outcome.page == 1 and outcome.page_id is not None
        if settle(job, outcome, "failed"):
            outcome.problem = naming(problem, document.name, None if is_all_of_it else outcome.page)
