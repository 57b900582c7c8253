"""The routes that list, insert, move, label, replace and remove pages."""

from typing import Annotated

from fastapi import APIRouter, File, Form, Query, UploadFile
from sqlalchemy.orm import defer
from sqlmodel import col, select

from unshelve.schemas.custody import Page, PageLabels, PageOrder
from unshelve.schemas.documents import PageText
from unshelve.schemas.listing import Listing
from unshelve.schemas.projects import LanguageName
from unshelve_core.errors import UnshelveError
from unshelve_gateway.custody import arranging
from unshelve_gateway.custody.replacing import replace_scan
from unshelve_gateway.dependencies import Db, TheDocument, ThePage
from unshelve_gateway.documents.drafts import insert_pages
from unshelve_gateway.documents.intake import take_in
from unshelve_gateway.documents.layers import page_text
from unshelve_gateway.documents.originals import keep
from unshelve_gateway.documents.routes import Scans, TextAs, Transcriptions, as_upload
from unshelve_gateway.documents.tables import PageRow
from unshelve_gateway.jobs.once import DbOnce, commit_once
from unshelve_gateway.paging import Paging

router = APIRouter(prefix="/documents/{document_id}", tags=["custody"])


@router.get("/pages")
def list_pages(db: Db, document: TheDocument, paging: Paging) -> Listing[Page]:
    """In order, each with its id, its printed label and the original that holds it."""
    rows = select(PageRow).where(PageRow.document_id == document.id).options(defer(PageRow.layout))  # type: ignore[arg-type]
    return paging.of(db, rows, [col(PageRow.number)], Page.model_validate)


@router.post("/pages", status_code=201)
def add_pages(
    db: DbOnce,
    document: TheDocument,
    files: Scans,
    transcriptions: Transcriptions = (),
    text_as: TextAs = None,
    before: Annotated[int | None, Form(ge=1, description="The number of the first new page. Unset, the end.")] = None,
) -> list[Page]:
    """Insert the pages of these files, in the order sent. If one file cannot be used, nothing changes."""
    drafts = take_in(list(map(as_upload, files)), list(map(as_upload, transcriptions)), text_as)
    if problem := next((draft.problem for draft in drafts if draft.problem), None):
        raise UnshelveError.from_problem(problem)
    added: list[PageRow] = []
    for draft in drafts:
        added += insert_pages(db, document, draft, before and before + len(added))
    return commit_once(db, [Page.model_validate(page) for page in added])


@router.put("/order", status_code=204)
def reorder_pages(db: Db, document: TheDocument, order: PageOrder) -> None:
    """Each page takes its text, corrections and label along."""
    arranging.reorder(db, document, order.pages)
    db.commit()


@router.patch("/labels", status_code=204)
def label_pages(db: Db, document: TheDocument, labels: PageLabels) -> None:
    """Set the numbers that pages have in print."""
    arranging.label(db, document, labels.labels)
    db.commit()


@router.put("/pages/{number}/scan")
def replace_page(
    db: Db,
    document: TheDocument,
    page: ThePage,
    file: Annotated[UploadFile, File(description="An image, or a PDF of one page.")],
    language: Annotated[LanguageName | None, Form(description="Unset, the project's.")] = None,
) -> PageText:
    """Give the page another scan, and read it. Corrections move to the lines that they fit, or else to `unplaced`."""
    replace_scan(db, document, page, keep(file.filename, file.file), language)
    db.commit()
    return page_text(db, page)


@router.delete("/pages/{number}", status_code=204)
def remove_page(
    db: Db,
    document: TheDocument,
    page: ThePage,
    with_corrections: Annotated[bool, Query(description="Also where people have typed text for it.")] = False,
) -> None:
    """Take a page out, such as one that was scanned twice. Its original is kept."""
    arranging.remove(db, document, page, with_corrections)
    db.commit()
