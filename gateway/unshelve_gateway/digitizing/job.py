"""The digitize job: one durable task a page."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count

from dbos import DBOS, SetEnqueueOptions
from sqlmodel import Session, col, delete, insert

from unshelve_core.errors import Problem
from unshelve_core.messages.ocr import ScanPage
from unshelve_gateway.database import open_session
from unshelve_gateway.digitizing.reading import PageResult, Plan, read
from unshelve_gateway.documents.intake import naming
from unshelve_gateway.documents.tables import DocumentRow, MachineLayerRow, PageRow, find_document, find_page
from unshelve_gateway.jobs.lifecycle import JobEnded, changing
from unshelve_gateway.jobs.queues import PAGES, job_workflow
from unshelve_gateway.jobs.tables import JobRow, OutcomeRow, find_job
from unshelve_gateway.jobs.work import problem_of


def new_job(db: Session, project_id: str, documents: Iterable[DocumentRow], plan: Plan) -> JobRow:
    """A job with an outcome for each page. That of an unreadable file is a failure from the start."""
    job = JobRow(project_id=project_id, kind="digitize", plan=plan.model_dump(), notes=plan.notes, stage="Reading")
    db.add(job)
    db.flush()
    positions = count()
    for document in documents:
        rows = [{"job_id": job.id, "position": next(positions), **outcome} for outcome in _first_outcomes(document)]
        db.connection().execute(insert(OutcomeRow), rows)
        job.pages_failed += document.problem is not None
    job.pages, job.pages_done = next(positions), job.pages_failed
    if job.pages_done == job.pages:
        job.end("finished")
    return job


def _first_outcomes(document: DocumentRow) -> Iterator[dict[str, object]]:
    if document.problem:
        yield {"document_id": document.id, "page": None, "status": "failed", "problem": document.problem}
    for number in range(1, document.pages + 1):
        yield {"document_id": document.id, "page": number, "status": "pending"}


@job_workflow("digitize")
def digitize(job_id: str) -> None:
    try:
        with changing(job_id) as (_, job):
            pages = job.pages
    except JobEnded:
        return
    for position in range(pages):
        # Early positions go first, so a short job is not stuck behind the rest of a long one.
        with SetEnqueueOptions(priority=position + 1):
            DBOS.enqueue_workflow(PAGES, read_page, job_id, position)
        if position < 32 or position == pages - 1:
            DBOS.wake_queue(PAGES)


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
            _fail(job_id, position, problem_of(error))
    DBOS.wake_queue(PAGES)


def _read_and_save(job_id: str, position: int) -> bool:
    """False where another job gave the page its lines meanwhile, so that it must be read again with those."""
    with open_session() as db:
        outcome = db.get_one(OutcomeRow, (job_id, position))
        if outcome.status != "pending" or outcome.page is None:
            return True
        plan = Plan.model_validate(find_job(db, job_id).plan)
        document = find_document(db, outcome.document_id)
        given = find_page(db, document, outcome.page).lasting_layout
    result = read(ScanPage(scan=document.scan, index=outcome.page - 1, layout=given), plan)
    with changing(job_id) as (db, job):
        page = find_page(db, document, outcome.page, lock=True)
        if page.lasting_layout != given:
            return False
        if _settle(job, db.get_one(OutcomeRow, (job_id, position)), "blank" if result.is_blank else "text"):
            _save(db, page, result)
            for note in result.notes:
                job.note(note)
    return True


def _save(db: Session, page: PageRow, result: PageResult) -> None:
    """An earlier corrected layer goes too, since it was made from the earlier first pass."""
    db.exec(delete(MachineLayerRow).where(col(MachineLayerRow.page_id) == page.id))
    page.layout = page.lasting_layout or result.layout
    for layer, texts in result.layers.items():
        db.add(MachineLayerRow(page_id=page.id, layer=layer, engine=result.engines[layer], texts=texts))


def _fail(job_id: str, position: int, problem: Problem) -> None:
    with changing(job_id) as (db, job):
        outcome = db.get_one(OutcomeRow, (job_id, position))
        document = find_document(db, outcome.document_id)
        if _settle(job, outcome, "failed"):
            outcome.problem = naming(problem, document.name, outcome.page if document.pages > 1 else None)


def _settle(job: JobRow, outcome: OutcomeRow, status: str) -> bool:
    """Whether this is the page's first and only result."""
    if outcome.status != "pending":
        return False
    outcome.status = status
    job.pages_done += 1
    job.pages_failed += status == "failed"
    if job.pages_done == job.pages:
        job.end("finished")
    return True
