"""The routes of text correction."""

from typing import Annotated

from fastapi import APIRouter, File, Form, UploadFile
from fastapi.responses import PlainTextResponse

from unshelve.schemas.correction import CorrectedLine, CorrectRequest
from unshelve.schemas.jobs import Job, Minutes
from unshelve_gateway.correction.job import lines_of, new_job
from unshelve_gateway.correction.lines import correct_lines, corrector_of
from unshelve_gateway.dependencies import Db, TheProject
from unshelve_gateway.documents.routes import as_upload
from unshelve_gateway.jobs.queues import submit

router = APIRouter(prefix="/projects/{project}", tags=["correction"])


@router.post("/jobs/train-corrector", status_code=202)
def start_training_a_corrector(
    db: Db,
    project: TheProject,
    source: Annotated[UploadFile, File(description="Lines as an OCR engine read them, in UTF-8.")],
    target: Annotated[UploadFile, File(description="The same lines, corrected.")],
    minutes: Annotated[Minutes, Form()] = 5,
) -> Job:
    """Learn an engine's errors from text alone. The corrector serves `correct`, and is never applied to scans."""
    return submit(db, new_job(project, as_upload(source), as_upload(target), minutes))


@router.post("/correct")
def correct(db: Db, project: TheProject, request: CorrectRequest) -> list[CorrectedLine]:
    """One corrected line for each line, with its edits."""
    return [CorrectedLine.model_validate(line) for line in correct_lines(corrector_of(db, project), request.lines)]


@router.post("/correct/file", response_class=PlainTextResponse)
def correct_file(db: Db, project: TheProject, file: Annotated[UploadFile, File(description="UTF-8 text.")]) -> str:
    """One line out for each line in."""
    return "".join(f"{line.text}\n" for line in correct_lines(corrector_of(db, project), lines_of(as_upload(file))))
