"""The text of a project's books, from which its orthography, language model and OCR errors are learned."""

from collections.abc import Iterator, Sequence

from sqlmodel import Session, col, or_, select

from unshelve_gateway.documents.tables import DocumentRow, HumanLineRow, PageRow
from unshelve_gateway.projects.tables import ProjectRow

_PAGES_A_BATCH = 50


def batches_of_pages(db: Session, project: ProjectRow, *, transcribed: bool = False) -> Iterator[Sequence[PageRow]]:
    """The pages that have text; or only those of which a person gave some."""
    typed = col(PageRow.transcription).is_not(None)
    has_lines = select(HumanLineRow).where(HumanLineRow.page_id == PageRow.id).exists()
    query = select(PageRow.id).join(DocumentRow).where(DocumentRow.project_id == project.id)
    query = query.where(or_(typed, has_lines if transcribed else col(PageRow.layout).is_not(None)))
    ids = db.exec(query.order_by(col(DocumentRow.created), col(DocumentRow.id), col(PageRow.number))).all()
    for start in range(0, len(ids), _PAGES_A_BATCH):
        wanted = ids[start : start + _PAGES_A_BATCH]
        pages = {page.id: page for page in db.exec(select(PageRow).where(col(PageRow.id).in_(wanted)))}
        yield [pages[each] for each in wanted if each in pages]
