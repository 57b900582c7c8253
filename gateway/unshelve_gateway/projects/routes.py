"""The routes of projects."""

from fastapi import APIRouter
from sqlalchemy.exc import IntegrityError
from sqlmodel import select

from unshelve.schemas.projects import NewProject, Project, ProjectSettings
from unshelve_core.errors import Conflict
from unshelve_core.text import nfc
from unshelve_gateway.dependencies import Db, Limit, Start, TheProject
from unshelve_gateway.projects.alphabet import grown, stock_model
from unshelve_gateway.projects.tables import ProjectRow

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
def list_projects(db: Db, start: Start = 0, limit: Limit = 100) -> list[Project]:
    """By name."""
    rows = db.exec(select(ProjectRow).order_by(ProjectRow.name).offset(start).limit(limit))
    return [Project.model_validate(row) for row in rows]


@router.get("/{project}")
def get_project(project: TheProject) -> Project:
    return Project.model_validate(project)


@router.patch("/{project}")
def change_project(db: Db, project: TheProject, request: ProjectSettings) -> Project:
    """Set the language or the alphabet. A job names the letters of the alphabet that a stock model cannot output."""
    _apply(request, project)
    db.commit()
    return Project.model_validate(project)


def _apply(request: ProjectSettings, project: ProjectRow) -> None:
    if "language" in request.model_fields_set:
        project.language = request.language
    if "alphabet" in request.model_fields_set:
        project.alphabet = grown(request.alphabet)
    if request.language:
        stock_model(request.language)
