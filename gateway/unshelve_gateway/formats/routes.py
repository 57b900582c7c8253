"""The routes of exports."""

from collections.abc import Iterable
from typing import Any

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse
from sqlmodel import col, select

from unshelve.choices import DocumentFormat, Layer, PageFormat
from unshelve.schemas.documents import Document, DocumentText
from unshelve_core.errors import Conflict, UnshelveError
from unshelve_gateway.dependencies import Db, TheDocument, ThePage
from unshelve_gateway.documents.layers import page_text
from unshelve_gateway.documents.tables import PageRow, pages_of
from unshelve_gateway.documents.text_routes import TopLayer
from unshelve_gateway.formats.exports import DOCUMENT_WRITERS, MEDIA_TYPES, PAGE_WRITERS

router = APIRouter(prefix="/documents/{document_id}", tags=["exports"])


def _files(formats: Iterable[DocumentFormat | PageFormat], **more: Any) -> dict[int | str, dict[str, Any]]:
    return {200: {"description": "The file.", "content": {MEDIA_TYPES[each]: {} for each in formats}, **more}}


@router.get("/export/{format}", response_class=Response, responses=_files(DocumentFormat, model=DocumentText))
def export_document(db: Db, document: TheDocument, format: DocumentFormat, layer: TopLayer = Layer.HUMAN) -> Response:
    """`txt` has a form feed between pages. `json` has every line and word, with boxes and confidence."""
    if document.problem:
        raise UnshelveError.from_problem(document.problem)
    read_pages = select(PageRow.id).where(PageRow.document_id == document.id, col(PageRow.layout).is_not(None))
    if db.exec(read_pages.limit(1)).first() is None:
        raise Conflict(f"No page of {document.name} has been read. Start a digitize job, or see its outcomes.")
    pages = (page_text(db, page, layer) for page in pages_of(db, document))
    parts = DOCUMENT_WRITERS[format](Document.model_validate(document), pages)
    if document.pages == 1:  # The commonest case, for which streaming would double the cost.
        return Response(b"".join(parts), media_type=MEDIA_TYPES[format])
    return StreamingResponse(parts, media_type=MEDIA_TYPES[format])


@router.get("/pages/{number}/export/{format}", response_class=Response, responses=_files(PageFormat))
def export_page(
    db: Db, document: TheDocument, page: ThePage, format: PageFormat, layer: TopLayer = Layer.HUMAN
) -> Response:
    """One page as ALTO 4.4, PAGE 2019 or hOCR."""
    if page.layout is None:
        raise Conflict(f"Page {page.number} of {document.name} has not been read. Start a digitize job.")
    content = PAGE_WRITERS[format](Document.model_validate(document), page_text(db, page, layer), page.layout)
    return Response(content, media_type=MEDIA_TYPES[format])
