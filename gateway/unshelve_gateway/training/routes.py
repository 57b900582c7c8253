"""The route that starts a training."""

from fastapi import APIRouter

from unshelve.schemas.jobs import Job, TrainRequest
from unshelve_core.messages.ocr import DEFAULT_LANGUAGE
from unshelve_gateway.dependencies import TheProject
from unshelve_gateway.documents.tables import find_documents
from unshelve_gateway.jobs.once import DbOnce
from unshelve_gateway.jobs.queues import submit
from unshelve_gateway.jobs.tables import JobRow
from unshelve_gateway.pipelines.choice import choose
from unshelve_gateway.projects.alphabet import stock_model
from unshelve_gateway.settings import store
from unshelve_gateway.training.job import TrainingPlan
from unshelve_gateway.training.material import gather

router = APIRouter(tags=["training"])


@router.post("/projects/{project}/jobs/train", status_code=202)
def start_training(db: DbOnce, project: TheProject, request: TrainRequest) -> Job:
    """Learn from the documents' transcriptions, then put the best pipeline to use.

    The finished job's `report` has each stage's errors on held-out lines. Too few lines are refused at once.
    A `language` becomes the project's. One training runs at a time, and `minutes` counts from its turn.
    """
    labeled, unlabeled = (find_documents(db, project.id, ids) for ids in (request.documents, request.unlabeled))
    material = gather(db, labeled, unlabeled)
    if request.language:
        stock_model(request.language)
        project.language = request.language
    plan = TrainingPlan(language=project.language or DEFAULT_LANGUAGE, in_use=choose(db, project, None, None))
    job = JobRow(project_id=project.id, kind="train", plan=plan.model_dump(), seconds_allowed=60 * request.minutes)
    job.priority = request.priority
    store().put(job.input_key, material.model_dump_json().encode())
    return submit(db, job)
