"""The routes of projects."""

from fastapi import APIRouter
from sqlalchemy.exc import IntegrityError
from sqlmodel import select

from unshelve.schemas.listing import Listing
from unshelve.schemas.projects import NewProject, Project, ProjectSettings
from unshelve_core.errors import Conflict
from unshelve_core.messages.orthography import Orthography
from unshelve_core.text import nfc
from unshelve_gateway.dependencies import Db, TheProject
from unshelve_gateway.dictionary.calls import headwords
from unshelve_gateway.documents.layers import human_lines
from unshelve_gateway.paging import Paging
from unshelve_gateway.projects.alphabet import grown, stock_model
from unshelve_gateway.projects.proposal import propose
from unshelve_gateway.projects.tables import ProjectRow
from unshelve_gateway.projects.texts import batches_of_pages
from unshelve_gateway.search.marks import reindex_project

router = APIRouter(prefix="/projects", tags=["projects"])


@router.post("", status_code=201)
def create_project(db: Db, request: NewProject) -> Project:
    """Make a project. A name that is taken answers 409."""
    project = ProjectRow(name=nfc(request.name))
    _apply(request, project)
    db.add(project)
    try:
        db.commit()
    except IntegrityError as error:
        raise Conflict(f"There is a project {request.name} already.") from error
    return Project.model_validate(project)


@router.get("")
def list_projects(db: Db, paging: Paging) -> Listing[Project]:
    """By name."""
    return paging.of(db, select(ProjectRow), [ProjectRow.name], Project.model_validate)


@router.get("/{project}")
def get_project(project: TheProject) -> Project:
    return Project.model_validate(project)


@router.patch("/{project}")
def change_project(db: Db, project: TheProject, request: ProjectSettings) -> Project:
    """Set the language or the alphabet. A job names the letters of the alphabet that a stock model cannot output."""
    before = project.orthography
    _apply(request, project)
    if project.orthography != before:
        reindex_project(db, project.id)
    db.commit()
    return Project.model_validate(project)


@router.get("/{project}/orthography")
def get_orthography(project: TheProject) -> Orthography:
    return project.orthography


@router.put("/{project}/orthography")
def set_orthography(db: Db, project: TheProject, orthography: Orthography) -> Orthography:
    """Look-up, sorting and search follow it at once, and a language model when it is next trained."""
    if orthography != project.orthography:
        project.orthography, project.alphabet = orthography, grown([*orthography.alphabet, *project.alphabet])
        reindex_project(db, project.id)
        db.commit()
    return orthography


@router.get("/{project}/orthography/proposal")
def propose_orthography(db: Db, project: TheProject) -> Orthography:
    """From the transcriptions, the corrected lines and the dictionary's headwords. It changes nothing."""
    pages = (page for batch in batches_of_pages(db, project, transcribed=True) for page in batch)
    lines = [line for page in pages for line in (*(page.transcription or ()), *human_lines(db, page).values())]
    proposal = propose([*lines, *headwords(project)])
    if not proposal.alphabet:
        raise Conflict(f"The project {project.name} has no transcription, corrected line or dictionary to go by.")
    return proposal


def _apply(request: ProjectSettings, project: ProjectRow) -> None:
    if "language" in request.model_fields_set:
        project.language = request.language
    if "alphabet" in request.model_fields_set:
        project.alphabet = grown(request.alphabet)
        project.orthography = project.orthography.model_copy(update={"alphabet": tuple(project.alphabet)})
    if request.language:
        stock_model(request.language)
