"""The routes of documents."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, File, Form, Query, UploadFile
from pydantic import BeforeValidator, Json
from sqlmodel import col, select

from unshelve.choices import TextRole
from unshelve.schemas.custody import Binding, UploadedAs
from unshelve.schemas.documents import Description, Document, DublinCore, DublinCoreElement, ShortText
from unshelve.schemas.listing import Listing
from unshelve_core.errors import InvalidInput
from unshelve_gateway.dependencies import Db, TheDocument, TheProject
from unshelve_gateway.documents import text_routes
from unshelve_gateway.documents.descriptions import describe, has_value
from unshelve_gateway.documents.drafts import release_waiting
from unshelve_gateway.documents.intake import Upload, accession, bind_originals, sent_before, take_in
from unshelve_gateway.documents.tables import DocumentRow
from unshelve_gateway.jobs.once import DbOnce, commit_once
from unshelve_gateway.paging import Paging

router = APIRouter(tags=["documents"])
router.include_router(text_routes.router)


def as_upload(file: UploadFile) -> Upload:
    return Upload(file.filename, file.file)


def _without_blanks(parts: Sequence[object]) -> list[object]:
    """The OpenAPI page sends an empty string for a list of files that was left empty."""
    return [part for part in parts if part != ""]


Scans = Annotated[list[UploadFile], File(description="Images, PDFs, or ZIP files of them; up to 1,000.")]
Transcriptions = Annotated[
    Sequence[UploadFile],
    BeforeValidator(_without_blanks),
    File(
        description="None, or one for each file in the same order: UTF-8 text with a form feed between pages, "
        "or ALTO or PAGE in a file named *.xml."
    ),
]
TextAs = Annotated[
    TextRole | None,
    Form(description="Unset, `transcriptions` are ground truth, and in a ZIP file only text that is marked as such."),
]


@router.post("/projects/{project}/documents", status_code=201)
def upload_documents(
    db: DbOnce,
    project: TheProject,
    files: Scans,
    transcriptions: Transcriptions = (),
    text_as: TextAs = None,
    identifier: Annotated[ShortText | None, Form(description="The archive's own, for a single file.")] = None,
    dublin_core: Annotated[Json[DublinCore] | None, Form(description='JSON, such as `{"title": "Tales"}`.')] = None,
) -> list[Document]:
    """Keep each file as a document, byte for byte. One that cannot be used has a `problem` and no pages."""
    if identifier and len(files) > 1:
        raise InvalidInput(f"An identifier names one document, and these are {len(files)}. Send them one by one.")
    drafts = take_in(list(map(as_upload, files)), list(map(as_upload, transcriptions)), text_as)
    description = Description(identifier=identifier, dublin_core=dublin_core or {})
    return commit_once(db, [Document.model_validate(accession(db, project.id, each, description)) for each in drafts])


@router.post("/projects/{project}/documents/bind", status_code=201)
def bind_document(db: DbOnce, project: TheProject, binding: Binding) -> Document:
    """Make one document of a folder's files, which were sent to `POST /projects/{project}/originals`."""
    description = Description(identifier=binding.identifier, dublin_core=binding.dublin_core)
    document = accession(db, project.id, bind_originals(db, project.id, binding), description)
    release_waiting(db, document)
    return commit_once(db, Document.model_validate(document))


@router.post("/projects/{project}/documents/recall")
def recall_documents(db: Db, project: TheProject, uploads: list[UploadedAs]) -> list[Document | None]:
    """For each upload, the latest document that came of the same files under the same name. It changes nothing."""
    return [Document.model_validate(row) if row else None for row in sent_before(db, project.id, uploads)]


@router.get("/projects/{project}/documents")
def list_documents(
    db: Db,
    project: TheProject,
    paging: Paging,
    identifier: Annotated[ShortText | None, Query(description="The archive's own identifier, exactly.")] = None,
    q: Annotated[ShortText | None, Query(description="Part of a field or of the name, in either case.")] = None,
    element: Annotated[DublinCoreElement | None, Query(description="Look for `q` in this field alone.")] = None,
) -> Listing[Document]:
    """Oldest first."""
    rows = select(DocumentRow).where(DocumentRow.project_id == project.id)
    if identifier:
        rows = rows.where(DocumentRow.identifier == identifier)
    if q or element:
        rows = rows.where(has_value(q or "", element))
    return paging.of(db, rows, [col(DocumentRow.created), col(DocumentRow.id)], Document.model_validate)


@router.get("/documents/{document_id}")
def get_document(document: TheDocument) -> Document:
    return Document.model_validate(document)


@router.put("/documents/{document_id}/description")
def describe_document(db: Db, document: TheDocument, description: Description) -> Document:
    """Replace the identifier and all the Dublin Core fields."""
    describe(db, document, description)
    db.commit()
    return Document.model_validate(document)
