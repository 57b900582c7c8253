"""The route that imports, and a document's own manifest for those who hold a key."""

from fastapi import APIRouter, Depends, Request

from unshelve.choices import Layer, Match
from unshelve.schemas.jobs import ImportRequest, Job
from unshelve_gateway.dependencies import Db, TheDocument, TheProject
from unshelve_gateway.digitizing.reading import make_plan
from unshelve_gateway.documents.text_routes import TopLayer
from unshelve_gateway.iiif.job import import_of, new_import
from unshelve_gateway.iiif.site import Site, root_url
from unshelve_gateway.iiif.site_routes import site_router
from unshelve_gateway.jobs.once import DbOnce
from unshelve_gateway.jobs.queues import submit

router = APIRouter(tags=["iiif"])


@router.post("/projects/{project}/jobs/import-iiif", status_code=202)
def start_importing(db: DbOnce, project: TheProject, request: ImportRequest) -> Job:
    """Fetch and read the images of a manifest, or of each manifest in a collection. Each manifest is one document.

    The job's outcomes name the documents. Importing a manifest again fetches and reads only what is missing.
    """
    plan = make_plan(db, project, request.language, request.engine)
    return submit(db, new_import(project.id, import_of(db, project.id, request.url), plan, request.priority))


async def _show(db: Db, request: Request, document: TheDocument, layer: TopLayer = Layer.HUMAN) -> None:
    url = f"{root_url(request)}/v1/documents/{document.id}/iiif"
    request.state.site = Site(db, document, url, layer, Match.EXACT, {} if layer is Layer.HUMAN else {"layer": layer})


router.include_router(site_router, prefix="/documents/{document_id}/iiif", dependencies=[Depends(_show)])
