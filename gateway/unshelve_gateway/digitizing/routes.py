"""The routes that read pages."""

from typing import Annotated

from fastapi import APIRouter, File, Form, UploadFile

from unshelve.choices import Engine
from unshelve.schemas.documents import Reading
from unshelve.schemas.jobs import DigitizeRequest, Job
from unshelve.schemas.projects import LanguageName, ProjectName
from unshelve_core.messages.ocr import Language
from unshelve_gateway.dependencies import Db, TheProject
from unshelve_gateway.digitizing.job import new_job
from unshelve_gateway.digitizing.reading import make_plan, read_at_once
from unshelve_gateway.documents.routes import as_upload
from unshelve_gateway.documents.tables import find_documents
from unshelve_gateway.jobs.queues import submit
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
def start_digitizing(db: Db, project: TheProject, request: DigitizeRequest) -> Job:
    """Read every page of these documents. A page that fails does not stop the others.

    Reading a page again keeps its lines, and whatever people have corrected.
    """
    plan = make_plan(db, project, request.language, request.engine)
    return submit(db, new_job(db, project.id, find_documents(db, project.id, request.documents), plan))


@router.get("/languages/{name:path}")
def get_language(name: LanguageName) -> Language:
    """The letters that a stock Tesseract model can output. One that is not installed answers `unknown_language`."""
    return stock_model(name)
