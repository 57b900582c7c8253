"""Marking pages to be indexed, in the transaction that changes them."""

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, exists, insert, or_, select

from unshelve_gateway.documents.tables import DocumentRow, PageRow
from unshelve_gateway.search.tables import PAGE_BITS, EntryRow, MarkRow


def reindex_page(db: Session, page: PageRow) -> None:
    _mark(db, col(PageRow.id) == page.id)


def reindex_document(db: Session, document_id: str) -> None:
    """After its pages have been renumbered. One that is marked may just now be getting indexed under its old number."""
    number = select(col(EntryRow.id) % 2**PAGE_BITS).where(EntryRow.page_id == PageRow.id).scalar_subquery()
    moved = or_(number.is_distinct_from(PageRow.number), exists().where(col(MarkRow.page_id) == PageRow.id))
    _mark(db, col(PageRow.document_id) == document_id, col(PageRow.layout).is_not(None), moved)


def reindex_project(db: Session, project_id: str) -> None:
    """After its orthography has changed."""
    documents = select(DocumentRow.id).where(DocumentRow.project_id == project_id)
    _mark(db, col(PageRow.document_id).in_(documents), col(PageRow.layout).is_not(None))


def _mark(db: Session, *conditions: ColumnElement[bool]) -> None:
    db.flush()
    db.connection().execute(insert(MarkRow).from_select(["page_id"], select(PageRow.id).where(*conditions)))
