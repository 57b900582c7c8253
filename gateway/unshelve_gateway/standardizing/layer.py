"""The standardized layer, which follows every change of the faithful text."""

from itertools import islice

from sqlmodel import Session, col, delete, select

from unshelve.choices import Layer
from unshelve_core.errors import UnshelveError
from unshelve_core.messages.standardizing import Standardizer
from unshelve_core.page import LineText
from unshelve_gateway.database import open_session
from unshelve_gateway.documents.layers import on_text_change, page_text, save_layer, texts_of
from unshelve_gateway.documents.tables import DocumentRow, MachineLayerRow, PageRow, hold_page
from unshelve_gateway.projects.tables import ProjectRow
from unshelve_gateway.projects.texts import batches_of_pages
from unshelve_gateway.search.marks import reindex_project
from unshelve_gateway.standardizing.convert import standard_words

_READY = "standardized lines"
"""In a session: lines that were converted before their pages were locked."""


@on_text_change
def _follow(db: Session, page: PageRow) -> None:
    """Where a service fails, the page loses this layer, which says why. A person's correction is never refused."""
    project = db.exec(select(ProjectRow).join(DocumentRow).where(DocumentRow.id == page.document_id)).one()
    if project.standardizer is None:
        return
    lines = page_text(db, page).lines
    try:
        texts = list(map(_respelled, lines, _standard(db, project.standardizer, lines)))
    except UnshelveError as error:
        save_layer(db, page, Layer.STANDARDIZED, f"not standardized ({error})", [])
    else:
        save_layer(db, page, Layer.STANDARDIZED, f"standardizer {project.standardizer.id}", texts)


def _standard(db: Session, standardizer: Standardizer, lines: list[LineText]) -> list[list[str]]:
    ready: dict[tuple[str, ...], list[list[str]]] = db.info.setdefault(_READY, {})
    key = standardizer.id, *(line.text for line in lines)
    if key not in ready:
        ready[key] = standard_words(standardizer, key[1:])
    return ready[key]


def _respelled(line: LineText, standard: list[str]) -> LineText:
    """Each word keeps its box."""
    remaining = iter(standard)
    words = [
        word.model_copy(update={"text": " ".join(islice(remaining, len(word.text.split())))}) for word in line.words
    ]
    return line.model_copy(update={"text": " ".join(standard), "words": words})


def write_batch(project_id: str, page_ids: list[str]) -> None:
    with open_session() as db:
        standardizer = db.get_one(ProjectRow, project_id).standardizer
        pages = db.exec(select(PageRow).where(col(PageRow.id).in_(page_ids), col(PageRow.layout).is_not(None))).all()
        if standardizer is None:
            return
        for text in texts_of(db, pages, Layer.HUMAN):
            _standard(db, standardizer, text.lines)
        db.expire_all()
        for page in pages:
            hold_page(db, page)
            save_layer(db, page, Layer.STANDARDIZED, "", [])  # Any save calls `_follow`, and tells search.
        db.commit()


def page_batches(project_id: str) -> list[list[str]]:
    with open_session() as db:
        return [[page.id for page in pages] for pages in batches_of_pages(db, db.get_one(ProjectRow, project_id))]


def remove_layers(db: Session, project: ProjectRow) -> None:
    pages = select(PageRow.id).join(DocumentRow).where(DocumentRow.project_id == project.id)
    is_own = col(MachineLayerRow.page_id).in_(pages), col(MachineLayerRow.layer) == Layer.STANDARDIZED
    db.exec(delete(MachineLayerRow).where(*is_own))
    reindex_project(db, project.id)
