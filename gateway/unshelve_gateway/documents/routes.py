"""The routes of documents and pages."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, File, Query, UploadFile
from fastapi.responses import FileResponse
from pydantic import BeforeValidator
from sqlmodel import col, select

from unshelve.choices import Layer
from unshelve.schemas.documents import Document, LineCorrection, PageText
from unshelve_gateway.dependencies import Db, Limit, Start, TheDocument, ThePage, TheProject
from unshelve_gateway.documents.intake import Upload, take_in
from unshelve_gateway.documents.layers import page_text, save_human_line
from unshelve_gateway.documents.tables import DocumentRow
from unshelve_gateway.settings import store

router = APIRouter(tags=["documents"])
TopLayer = Annotated[Layer, Query(description="The highest layer to show. A line that it lacks shows the one below.")]


def as_upload(file: UploadFile) -> Upload:
    return Upload(file.filename, file.file)


def _without_blanks(parts: Sequence[object]) -> list[object]:
    """The OpenAPI page sends an empty string for a list of files that was left empty."""
    return [part for part in parts if part != ""]


@router.post("/projects/{project}/documents", status_code=201)
def upload_documents(
    db: Db,
    project: TheProject,
    files: Annotated[list[UploadFile], File(description="Images or PDFs, up to 1,000.")],
    transcriptions: Annotated[
        Sequence[UploadFile],
        BeforeValidator(_without_blanks),
        File(
            description="None, or one for each file in the same order: UTF-8 text with a form feed between pages, "
            "or ALTO or PAGE in a file named *.xml."
        ),
    ] = (),
) -> list[Document]:
    """Keep each file as a document, byte for byte. One that cannot be used has a `problem` and no pages."""
    rows = take_in(db, project, [as_upload(file) for file in files], [as_upload(file) for file in transcriptions])
    db.commit()
    return [Document.model_validate(row) for row in rows]


@router.get("/projects/{project}/documents")
def list_documents(db: Db, project: TheProject, start: Start = 0, limit: Limit = 100) -> list[Document]:
    """Oldest first."""
    rows = select(DocumentRow).where(DocumentRow.project_id == project.id)
    rows = rows.order_by(col(DocumentRow.created), DocumentRow.id).offset(start).limit(limit)
    return [Document.model_validate(row) for row in db.exec(rows)]


@router.get("/documents/{document_id}")
def get_document(document: TheDocument) -> Document:
    return Document.model_validate(document)


@router.get("/documents/{document_id}/original", response_class=FileResponse)
def get_original(document: TheDocument) -> FileResponse:
    """The file as it was uploaded."""
    name = document.name.rpartition("/")[2]
    return FileResponse(store().path(document.scan.key), media_type="application/octet-stream", filename=name)


@router.get("/documents/{document_id}/pages/{number}")
def get_page(db: Db, page: ThePage, layer: TopLayer = Layer.HUMAN) -> PageText:
    """The page's lines and words, with their boxes in the pixels of the original scan, and their confidence."""
    return page_text(db, page, layer)


@router.put("/documents/{document_id}/pages/{number}/lines/{line_id}")
def correct_line(db: Db, page: ThePage, line_id: str, correction: LineCorrection) -> PageText:
    """Save a person's text for one line. No job overwrites it, and training learns from it."""
    save_human_line(db, page, line_id, correction.text)
    db.commit()
    return page_text(db, page)
