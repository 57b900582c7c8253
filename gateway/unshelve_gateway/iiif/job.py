"""The import job: make the documents, then fetch each image and hand it on to be read."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from dbos import DBOS
from pydantic import Field
from sqlmodel import Session, col, func, select

from unshelve_core.errors import Problem, TooLarge, UnshelveError
from unshelve_core.page import Frozen
from unshelve_gateway.database import open_session
from unshelve_gateway.digitizing.job import enqueue, fail_page, pending_positions
from unshelve_gateway.digitizing.reading import Plan
from unshelve_gateway.digitizing.selection import last_readings
from unshelve_gateway.documents.drafts import Draft, insert_pages
from unshelve_gateway.documents.tables import DocumentRow, PageRow, hold
from unshelve_gateway.iiif.downloads import Download, download
from unshelve_gateway.iiif.members import add_failure, add_manifest
from unshelve_gateway.iiif.sources import Collection, Manifest, Member, fetch
from unshelve_gateway.iiif.tables import CanvasRow, ManifestRow
from unshelve_gateway.jobs.lifecycle import changing
from unshelve_gateway.jobs.outcomes import Task, open_outcomes
from unshelve_gateway.jobs.queues import IMPORTS, PAGES, job_workflow
from unshelve_gateway.jobs.tables import JobRow, OutcomeRow
from unshelve_gateway.jobs.work import Work, problem_of, working
from unshelve_gateway.settings import store

_MOST_MEMBERS = 10_000
_DOWNLOADS_AT_ONCE = 4
_LOW_RESOLUTION = "Some images came at a low resolution, so their text may be poor. Their outcomes have a `note`."


class Import(Frozen):
    documents: list[str] = Field(default=[], description="Those whose manifests have been taken in already.")
    members: list[Member] = Field(default=[])
    is_retry: bool = False


def new_import(project_id: str, wanted: Import, plan: Plan, priority: str) -> JobRow:
    job = JobRow(project_id=project_id, kind="import-iiif", plan=plan.model_dump(), notes=plan.notes, priority=priority)
    store().put(job.input_key, wanted.model_dump_json().encode())
    return job


def import_of(db: Session, project_id: str, url: str) -> Import:
    """What cannot be fetched, or is no manifest of images, is refused before there is a job."""
    source = fetch(url)
    if isinstance(source, Collection):
        _check_count(len(source.members))
        return Import(members=source.members)
    return Import(documents=[add_manifest(db, project_id, url, source).id])


def retry_of(db: Session, tasks: list[Task]) -> Import:
    members = [Member(url=db.get_one(ManifestRow, task.document_id).url) for task in tasks if task.page is None]
    documents = list(dict.fromkeys(task.document_id for task in tasks if task.page is not None))
    return Import(documents=documents, members=members, is_retry=True)


@job_workflow("import-iiif", IMPORTS)
def import_iiif(job_id: str) -> None:
    with working(job_id) as work:
        work.step("Fetching manifests", partial(_open, work))
        positions, threads = pending_positions(job_id), ThreadPoolExecutor(_DOWNLOADS_AT_ONCE)
        try:
            for turn, fetched in enumerate(threads.map(partial(_fetch_image, job_id), positions)):
                if isinstance(fetched, Problem):
                    fail_page(job_id, positions[turn], fetched)
                elif fetched:
                    _add_page(job_id, positions[turn], fetched)
                enqueue(job_id, positions[turn], work.job.priority, turn)
                DBOS.wake_queue(PAGES)
        finally:
            threads.shutdown(wait=False, cancel_futures=True)


def _open(work: Work) -> None:
    if work.job.pages:  # They were saved, and the server died before the step was.
        return
    wanted = work.input(Import)
    documents = dict.fromkeys([*wanted.documents, *_take_in(work.job, wanted.members)])
    with changing(work.job.id) as (db, job):
        job.stage = "Fetching and reading"
        tasks = (task for document_id in documents for task in _tasks(db, db.get_one(DocumentRow, document_id)))
        open_outcomes(db, job, [task for task in tasks if not (wanted.is_retry and task.status in ("text", "blank"))])


def _take_in(job: JobRow, members: list[Member]) -> Iterator[str]:
    """The ids of the members' documents, in the collection's order, with collections inside it opened."""
    waiting, seen = members[::-1], {member.url for member in members}
    while waiting:
        source = _fetch_member(member := waiting.pop())
        with changing(job.id) as (db, changed):
            changed.stage = f"Fetching manifests: {len(seen) - len(waiting):,} of {len(seen):,}"
            if isinstance(source, Collection):
                waiting += [each for each in reversed(source.members) if each.url not in seen]
                seen.update(each.url for each in source.members)
                _check_count(len(seen))
                continue
            if isinstance(source, Problem):
                document = add_failure(db, job.project_id, member, source)
            else:
                document = add_manifest(db, job.project_id, member.url, source)
        yield document.id


def _fetch_member(member: Member) -> Manifest | Collection | Problem:
    try:
        return fetch(member.url)
    except Exception as error:
        return problem_of(error)


def _check_count(members: int) -> None:
    if members > _MOST_MEMBERS:
        raise TooLarge(f"The collection has more members than the limit of {_MOST_MEMBERS:,}. Import its parts.")


def _tasks(db: Session, document: DocumentRow) -> Iterator[Task]:
    """Until its image is there, a page goes by the number of its canvas. One that has been read starts out settled."""
    if document.problem:
        yield Task.of_unusable(document)
    readings = last_readings(db, [document.id])
    rows = select(CanvasRow.number, CanvasRow.page_id, PageRow.number).where(CanvasRow.document_id == document.id)
    rows = rows.outerjoin(PageRow, col(PageRow.id) == CanvasRow.page_id).order_by(col(CanvasRow.number))
    for canvas, page_id, number in db.exec(rows).all():
        if page_id is None:
            yield Task(document.id, canvas, None)
        elif number is not None:
            yield Task(document.id, number, page_id, readings[page_id].status if page_id in readings else "pending")


def _fetch_image(job_id: str, position: int) -> Download | Problem | None:
    with open_session() as db:
        outcome = db.get_one(OutcomeRow, (job_id, position))
        if outcome.status != "pending" or outcome.page_id:
            return None
        canvas = db.get_one(CanvasRow, (outcome.document_id, outcome.page))
    try:
        return download(canvas.painting, canvas.number)
    except Exception as error:
        return problem_of(error)


def _add_page(job_id: str, position: int, fetched: Download) -> None:
    try:
        with changing(job_id) as (db, job):
            outcome = db.get_one(OutcomeRow, (job_id, position))
            hold(db, document := db.get_one(DocumentRow, outcome.document_id))
            canvas = db.get_one(CanvasRow, (document.id, outcome.page))
            if canvas.page_id is None:  # Another import of this manifest may have been faster.
                draft = Draft(document.name, fetched.originals, [fetched.page])
                (page,) = insert_pages(db, document, draft, before=_following_page(db, canvas))
                canvas.page_id, canvas.scan_id, outcome.page = page.id, page.scan_id, page.number
            outcome.page_id, outcome.note = canvas.page_id, fetched.note
            if fetched.note:
                job.note(_LOW_RESOLUTION)
    except UnshelveError as error:
        fail_page(job_id, position, error.problem())


def _following_page(db: Session, canvas: CanvasRow) -> int | None:
    """An image that failed at first still gets its place."""
    later = select(CanvasRow.page_id).where(
        CanvasRow.document_id == canvas.document_id, CanvasRow.number > canvas.number
    )
    return db.exec(select(func.min(PageRow.number)).where(col(PageRow.id).in_(later))).one()
