"""The routes that read pages."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, File, Form, UploadFile
from sqlmodel import Session, col, select

from unshelve.choices import Engine
from unshelve.schemas.documents import Reading
from unshelve.schemas.jobs import DigitizeRequest, Job
from unshelve.schemas.projects import LanguageName, ProjectName
from unshelve_core.errors import Conflict
from unshelve_core.messages.ocr import Language
from unshelve_gateway.dependencies import Db, TheJob, TheProject
from unshelve_gateway.digitizing.job import new_job
from unshelve_gateway.digitizing.reading import Plan, make_plan, read_at_once
from unshelve_gateway.digitizing.selection import select_pages, unfinished
from unshelve_gateway.documents.routes import as_upload
from unshelve_gateway.documents.tables import DocumentRow, find_document, find_documents
from unshelve_gateway.iiif.job import new_import, retry_of
from unshelve_gateway.jobs.lifecycle import JobEnded, cancel
from unshelve_gateway.jobs.once import DbOnce
from unshelve_gateway.jobs.outcomes import Task
from unshelve_gateway.jobs.queues import submit
from unshelve_gateway.jobs.tables import JobRow
from unshelve_gateway.projects.alphabet import stock_model
from unshelve_gateway.projects.tables import find_project

router = APIRouter(tags=["reading"])


@router.post("/read")
def read_one_page(
    db: Db,
    file: Annotated[UploadFile, File(description="An image or a PDF.")],
    project: Annotated[ProjectName | None, Form(description="Read with this project's pipeline.")] = None,
    language: Annotated[LanguageName | None, Form(description="A Tesseract model, such as `Latin` or `ara`.")] = None,
    engine: Annotated[Engine | None, Form()] = None,
    page: Annotated[int | None, Form(ge=1, description="Which page, where the file has several.")] = None,
) -> Reading:
    """The text of one page, with its lines and words. Nothing is kept."""
    plan = make_plan(db, find_project(db, project) if project else None, language, engine)
    return read_at_once(as_upload(file), page, plan)


@router.post("/projects/{project}/jobs/digitize", status_code=202)
def start_digitizing(db: DbOnce, project: TheProject, request: DigitizeRequest) -> Job:
    """Read the pages of these documents. A page that fails does not stop the others.

    Reading a page again keeps its lines, and whatever people have corrected. After a training, `pages: outdated`
    reads what the new model has not.
    """
    plan = make_plan(db, project, request.language, request.engine).model_copy(update={"new_lines": request.new_lines})
    everything = select(DocumentRow.id).filter_by(project_id=project.id).order_by(col(DocumentRow.created))
    documents = list(find_documents(db, project.id, request.documents or db.exec(everything).all()))
    tasks = select_pages(db, documents, plan, request.pages, _stop(db, project.id, request.resumes))
    return submit(db, new_job(db, project.id, tasks, plan, request.priority))


def _stop(db: Session, project_id: str, job_id: str | None) -> JobRow | None:
    """The job that is to be resumed, once it has ended."""
    job = db.get(JobRow, job_id) if job_id else None
    if job is None or job.project_id != project_id or job.kind != "digitize":
        return None
    with suppress(JobEnded):
        cancel(job.id)
    return job


@router.post("/jobs/{job_id}/retry", status_code=202)
def retry_job(db: DbOnce, job: TheJob) -> Job:
    """A new job, with the same models and priority, for only the pages that failed or were cancelled in this one."""
    if job.ended is None:
        raise Conflict("The job has not ended. Wait for it, or cancel it.")
    if not (tasks := unfinished(db, job)):
        raise Conflict("No page of this job failed or was cancelled.")
    plan = Plan.model_validate(job.plan)
    if job.kind == "import-iiif":
        return submit(db, new_import(job.project_id, retry_of(db, tasks), plan, job.priority))
    return submit(db, new_job(db, job.project_id, _with_whole_files(db, tasks, plan), plan, job.priority))


def _with_whole_files(db: Session, tasks: list[Task], plan: Plan) -> Iterator[Task]:
    """A file that was unusable fails again at once, unless it has been given pages."""
    for task in tasks:
        yield from (
            [task] if task.page_id else select_pages(db, [find_document(db, task.document_id)], plan, "all", None)
        )


@router.get("/languages/{name:path}")
def get_language(name: LanguageName) -> Language:
    """The letters that a stock Tesseract model can output. One that is not installed answers `unknown_language`."""
    return stock_model(name)
