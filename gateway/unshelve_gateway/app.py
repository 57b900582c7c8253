"""The gateway's app: the public API."""

import asyncio
import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import Depends, FastAPI
from fastapi.responses import RedirectResponse
from fastapi.security import HTTPBearer

from unshelve_core.service import create_shell
from unshelve_gateway.access.guard import Guard
from unshelve_gateway.access.keys import ensure_owner_key
from unshelve_gateway.chores import keep_doing
from unshelve_gateway.correction import routes as correction
from unshelve_gateway.custody import routes as custody
from unshelve_gateway.database import engine, migrate
from unshelve_gateway.dictionary import look_up
from unshelve_gateway.dictionary import routes as dictionary
from unshelve_gateway.digitizing import routes as digitizing
from unshelve_gateway.documents import routes as documents
from unshelve_gateway.evaluation import routes as evaluation
from unshelve_gateway.formats import routes as exports
from unshelve_gateway.iiif import routes as iiif
from unshelve_gateway.jobs import queues
from unshelve_gateway.jobs import routes as jobs
from unshelve_gateway.jobs.once import Repeated, answer_again
from unshelve_gateway.language_models import routes as language_models
from unshelve_gateway.pipelines import routes as pipelines
from unshelve_gateway.projects import routes as projects
from unshelve_gateway.publishing import routes as publishing
from unshelve_gateway.search import routes as search
from unshelve_gateway.search.indexing import index_marked
from unshelve_gateway.settings import settings
from unshelve_gateway.standardizing import routes as standardizing
from unshelve_gateway.training import routes as training
from unshelve_gateway.webhooks import routes as webhooks
from unshelve_gateway.webhooks.delivery import send_due

_DESCRIPTION = """
Unshelve reads scanned books, and learns to read a book far better from about ten transcribed pages.

Send `Authorization: Bearer KEY` with every call. The first start writes a key to the file `key` in the server's home.
Every error is an RFC 9457 problem detail, whose `code` is stable and whose `detail` names the cause.

- **One page**: `POST /v1/read`.
- **A book**: make a project, upload documents, start a `digitize` job, wait until it has `ended`, export each document.
- **To learn a book**: upload documents with their transcriptions, and start a `train` job. Later jobs use its result.
"""
_TAGS = {
    "reading": "Read one page at once, or many as a job.",
    "projects": "A project holds the documents of one book or language, and what was learned from them.",
    "documents": "Uploaded files, their pages and their text layers.",
    "custody": "Originals and their checksums; the order, labels and scans of pages.",
    "exports": "The text of a document or a page, as a file.",
    "search": "Words, phrases and prefixes, with snippets and boxes.",
    "iiif": "Import another server's manifests, and get a document's own.",
    "publishing": "Make one document public, and withdraw it.",
    "public": "A published document, for viewers and catalogues. These need no key, and allow any origin.",
    "jobs": "Progress, the outcome of each page, and cancelling. Jobs outlast a restart of the server.",
    "webhooks": "Signed messages to your own server when a job ends or a document is published.",
    "training": "Learn a book, and choose among the pipelines that came of it.",
    "correction": "For OCR text that has no images.",
    "lexicon": "A project's dictionary: import, export, entries and look-up.",
    "standard spelling": "Old spelling to standard, as a text layer that search reads too.",
    "language model": "Scoring, word prediction and spell checking, learned from a project's text.",
    "evaluation": "Compare any text with its ground truth.",
}


def _start_up() -> None:
    settings().home.mkdir(mode=0o700, parents=True, exist_ok=True)
    migrate(engine())
    ensure_owner_key(settings().home / "key")
    queues.launch()
    keep_doing(index_marked)
    keep_doing(send_due)
    # A page is thousands of short-lived objects. Left alone, the collector takes a fifth of the gateway's time.
    gc.freeze()
    gc.set_threshold(50_000)


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    # There is nothing to shut down: stopping is a crash like any other, from which the next start recovers.
    await asyncio.to_thread(_start_up)
    yield


def create_app() -> FastAPI:
    app = create_shell(
        "Unshelve",
        description=_DESCRIPTION,
        openapi_tags=[{"name": name, "description": description} for name, description in _TAGS.items()],
        generate_unique_id_function=lambda route: route.name,
        redoc_url=None,
        lifespan=_lifespan,
    )
    app.add_middleware(Guard)
    app.add_exception_handler(Repeated, answer_again)
    declared_key = Depends(HTTPBearer(auto_error=False))  # For the OpenAPI page. The guard does the checking.
    for feature in (
        digitizing,
        projects,
        documents,
        custody,
        exports,
        search,
        iiif,
        publishing,
        jobs,
        webhooks,
        training,
        pipelines,
        correction,
        look_up,
        dictionary,
        standardizing,
        language_models,
        evaluation,
    ):
        app.include_router(feature.router, prefix="/v1", dependencies=[declared_key])
    app.include_router(publishing.public_router)
    app.add_api_route("/", lambda: RedirectResponse("docs"), include_in_schema=False)
    return app
