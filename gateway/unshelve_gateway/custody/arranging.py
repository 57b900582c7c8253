"""Moving, labelling and removing pages. Text belongs to a page's id, so none of it is touched by a move."""

from collections.abc import Mapping, Sequence

from sqlalchemy import bindparam
from sqlmodel import Session, col, delete, select, update

from unshelve_core.errors import Conflict, InvalidInput, NotFound
from unshelve_gateway.documents.drafts import shift_pages
from unshelve_gateway.documents.layers import human_lines, save_reading
from unshelve_gateway.documents.tables import DocumentRow, HumanLineRow, MachineLayerRow, PageRow, hold, hold_page
from unshelve_gateway.search.marks import reindex_document


def reorder(db: Session, document: DocumentRow, ids: Sequence[str]) -> None:
    hold(db, document)
    if len(ids) != document.pages or set(ids) != _page_ids(db, document):
        raise InvalidInput(
            f"The order must hold the id of each of the {document.pages} pages of {document.name}, once."
        )
    db.exec(update(PageRow).where(col(PageRow.document_id) == document.id).values(number=-col(PageRow.number)))
    _set(db, "number", {page_id: number for number, page_id in enumerate(ids, 1)})
    reindex_document(db, document.id)


def label(db: Session, document: DocumentRow, labels: Mapping[str, str | None]) -> None:
    if unknown := labels.keys() - _page_ids(db, document):
        raise NotFound(f"{document.name} has no page with the id {min(unknown)}.")
    _set(db, "label", labels)


def remove(db: Session, document: DocumentRow, page: PageRow, with_corrections: bool) -> None:
    """The page's original stays with the document."""
    hold(db, document)
    hold_page(db, page)
    if not with_corrections and (human_lines(db, page) or page.transcription or page.unplaced):
        raise Conflict(f"People have typed text for page {page.number}. To remove that too, say `with_corrections`.")
    db.exec(delete(HumanLineRow).where(col(HumanLineRow.page_id) == page.id))
    save_reading(db, page, None, {}, {})
    db.exec(delete(MachineLayerRow).where(col(MachineLayerRow.page_id) == page.id))
    db.delete(page)
    document.pages -= 1
    db.flush()
    shift_pages(db, document, page.number + 1, -1)


def _page_ids(db: Session, document: DocumentRow) -> set[str]:
    return set(db.exec(select(PageRow.id).where(PageRow.document_id == document.id)))


def _set(db: Session, column: str, values: Mapping[str, object]) -> None:
    if values:
        statement = update(PageRow).where(col(PageRow.id) == bindparam("page")).values({column: bindparam("value")})
        db.connection().execute(statement, [{"page": page, "value": value} for page, value in values.items()])
