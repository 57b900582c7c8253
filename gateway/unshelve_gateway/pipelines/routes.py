"""The routes of models and pipelines."""

from fastapi import APIRouter
from sqlmodel import col, select

from unshelve.schemas.projects import Model, Pipeline, PipelineChoice, Project
from unshelve_core.errors import NotFound
from unshelve_core.models import ModelCard, load_card
from unshelve_gateway.dependencies import Db, TheProject
from unshelve_gateway.pipelines.tables import ModelRow, PipelineRow
from unshelve_gateway.settings import store

router = APIRouter(prefix="/projects/{project}", tags=["training"])


@router.get("/pipelines")
def list_pipelines(db: Db, project: TheProject) -> list[Pipeline]:
    """Every pipeline that a training job has made, oldest first. Scores of one job are comparable."""
    rows = select(PipelineRow).where(PipelineRow.project_id == project.id)
    return [Pipeline.model_validate(row) for row in db.exec(rows.order_by(col(PipelineRow.created), PipelineRow.id))]


@router.put("/pipeline")
def use_pipeline(db: Db, project: TheProject, choice: PipelineChoice) -> Project:
    """Read with this pipeline from now on. Jobs that have started keep theirs."""
    if choice.pipeline_id is not None:
        pipeline = db.get(PipelineRow, choice.pipeline_id)
        if pipeline is None or pipeline.project_id != project.id:
            raise NotFound(f"The project {project.name} has no pipeline {choice.pipeline_id}.")
    project.pipeline_id = choice.pipeline_id
    db.commit()
    return Project.model_validate(project)


@router.get("/models")
def list_models(db: Db, project: TheProject) -> list[Model]:
    """Oldest first."""
    rows = select(ModelRow).where(ModelRow.project_id == project.id).order_by(col(ModelRow.created))
    return [Model.model_validate(row) for row in db.exec(rows)]


@router.get("/models/{model_id}")
def get_model_card(db: Db, project: TheProject, model_id: str) -> ModelCard:
    """The model's data, settings and held-out scores."""
    model = db.get(ModelRow, model_id)
    if model is None or model.project_id != project.id:
        raise NotFound(f"The project {project.name} has no model {model_id}.")
    return load_card(store(), model.id)
