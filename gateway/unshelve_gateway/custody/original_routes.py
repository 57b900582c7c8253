"""The routes of originals."""

from typing import Annotated

from fastapi import APIRouter, File, Query, UploadFile
from fastapi.responses import FileResponse
from sqlmodel import col, select

from unshelve.schemas.custody import Checksums, Original, Sha256, Verification
from unshelve.schemas.listing import Listing
from unshelve.schemas.projects import ProjectName
from unshelve_core.errors import NotFound
from unshelve_gateway.custody.verifying import verify
from unshelve_gateway.dependencies import Db, TheDocument, TheProject
from unshelve_gateway.documents.drafts import add_originals
from unshelve_gateway.documents.originals import Stored, keep
from unshelve_gateway.documents.tables import OriginalRow, held_by
from unshelve_gateway.paging import Paging
from unshelve_gateway.projects.tables import find_project
from unshelve_gateway.settings import store

router = APIRouter(tags=["custody"])


@router.post("/projects/{project}/originals", status_code=201)
def upload_originals(
    db: Db, project: TheProject, files: Annotated[list[UploadFile], File(description="Any files, up to 1,000.")]
) -> list[Sha256]:
    """Keep files that are to be bound into a document, or send a damaged original again. The reply is their SHA-256."""
    kept = [keep(file.filename, file.file) for file in files]
    held = held_by(db, project.id, [file.sha256 for file in kept])
    add_originals(db, project.id, None, [file for file in kept if file.sha256 not in held])
    db.commit()
    return [file.sha256 for file in kept]


@router.post("/projects/{project}/originals/missing")
def find_missing_originals(db: Db, project: TheProject, files: Checksums) -> list[Sha256]:
    """Those of the checksums that the project has no original for. It changes nothing."""
    held = held_by(db, project.id, files.checksums)
    return [sha256 for sha256 in files.checksums if sha256 not in held]


@router.post("/originals/verify")
def verify_originals(
    db: Db,
    project: Annotated[ProjectName | None, Query(description="Unset, every project's.")] = None,
    after: Annotated[Sha256 | None, Query(description="The `next` of the reply before.")] = None,
) -> Verification:
    """Read originals back for a few seconds, and compare each with its SHA-256. Call again until `next` is null."""
    return verify(db, find_project(db, project).id if project else None, after or "")


@router.get("/documents/{document_id}/originals")
def list_originals(db: Db, document: TheDocument, paging: Paging) -> Listing[Original]:
    """Every file that came in for the document, the scans of replaced and removed pages too."""
    rows = select(OriginalRow).where(OriginalRow.document_id == document.id)
    return paging.of(db, rows, [col(OriginalRow.created), col(OriginalRow.id)], Original.model_validate)


@router.get("/documents/{document_id}/originals/{sha256}", response_class=FileResponse)
def get_original_by_checksum(db: Db, document: TheDocument, sha256: str) -> FileResponse:
    """One of the document's files, as it was uploaded."""
    rows = select(OriginalRow).where(OriginalRow.document_id == document.id, OriginalRow.sha256 == sha256)
    if (row := db.exec(rows).first()) is None:
        raise NotFound(f"{document.name} has no original with the checksum {sha256}.")
    path = store().path(Stored(row.name, row.sha256, row.size).scan.key)
    return FileResponse(path, media_type="application/octet-stream", filename=row.name.rpartition("/")[2])


@router.get("/documents/{document_id}/original", response_class=FileResponse)
def get_original(db: Db, document: TheDocument) -> FileResponse:
    """The document's first original, which is the uploaded file where there was just one."""
    return get_original_by_checksum(db, document, document.sha256)
