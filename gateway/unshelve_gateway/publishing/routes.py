"""The routes that publish and withdraw a document, and those that then answer without a key."""

from typing import Annotated

from fastapi import APIRouter, Body, Depends, Request
from sqlmodel import select

from unshelve.choices import Layer, Match
from unshelve.schemas.listing import Listing
from unshelve.schemas.search import Publication, PublishRequest
from unshelve_core.errors import Conflict, NotFound
from unshelve_gateway.access.public import PUBLIC_PREFIX
from unshelve_gateway.dependencies import Db, TheDocument, TheProject
from unshelve_gateway.documents.tables import DocumentRow, hold
from unshelve_gateway.iiif.site import Site, root_url
from unshelve_gateway.iiif.site_routes import site_router
from unshelve_gateway.paging import Paging
from unshelve_gateway.publishing.tables import PublicationRow
from unshelve_gateway.webhooks.outbox import announce

router = APIRouter(tags=["publishing"])


@router.put("/documents/{document_id}/publication")
def publish(
    db: Db,
    request: Request,
    document: TheDocument,
    wanted: Annotated[PublishRequest, Body(default_factory=PublishRequest)],
) -> Publication:
    """Let anyone who has the address see the document's description, pages and text, as they are at any time."""
    hold(db, document)
    if not document.pages:
        raise Conflict(f"{document.name} has no pages to publish.")
    if (row := db.get(PublicationRow, document.id)) is None:
        db.add(row := PublicationRow(document_id=document.id, layer=wanted.layer, match=wanted.match))
        announce(db, document.project_id, "document", document.id, "published")
    row.layer, row.match = wanted.layer, wanted.match
    db.commit()
    return _publication(request, row)


@router.get("/documents/{document_id}/publication")
def get_publication(db: Db, request: Request, document: TheDocument) -> Publication:
    """A document that is not published answers 404."""
    return _publication(request, _published(db, document.id))


@router.delete("/documents/{document_id}/publication", status_code=204)
def withdraw(db: Db, document: TheDocument) -> None:
    """From now on its public addresses answer as those of a document that does not exist."""
    hold(db, document)
    if row := db.get(PublicationRow, document.id):
        db.delete(row)
        announce(db, document.project_id, "document", document.id, "withdrawn")
    db.commit()


@router.get("/projects/{project}/publications")
def list_publications(db: Db, request: Request, project: TheProject, paging: Paging) -> Listing[Publication]:
    """All of the project that is public, oldest first."""
    rows = select(PublicationRow).join(DocumentRow).where(DocumentRow.project_id == project.id)
    keys = [PublicationRow.created, PublicationRow.document_id]
    return paging.of(db, rows, keys, lambda row: _publication(request, row))


def _published(db: Db, document_id: str) -> PublicationRow:
    if (row := db.get(PublicationRow, document_id)) is None:
        raise NotFound("No such document is published.")
    return row


def _url(request: Request, document_id: str) -> str:
    return f"{root_url(request)}{PUBLIC_PREFIX}/{document_id}"


def _publication(request: Request, row: PublicationRow) -> Publication:
    parts = {"manifest": "manifest.json", "text": "text.txt", "search": "search"}
    addresses = {name: f"{_url(request, row.document_id)}/{part}" for name, part in parts.items()}
    return Publication.model_validate(row.model_dump() | addresses)


def _show(db: Db, request: Request, document_id: str) -> None:
    row = _published(db, document_id)
    document = db.get_one(DocumentRow, row.document_id)
    request.state.site = Site(db, document, _url(request, document.id), Layer(row.layer), Match(row.match), {})


public_router = APIRouter(tags=["public"], generate_unique_id_function=lambda route: f"{route.name}_public")
public_router.include_router(site_router, prefix=PUBLIC_PREFIX + "/{document_id}", dependencies=[Depends(_show)])
