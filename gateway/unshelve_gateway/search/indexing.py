"""Bringing the index up to date with the pages that are marked."""

import logging
import threading
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement
from sqlalchemy.exc import IntegrityError
from sqlmodel import Session, col, delete, func, insert, or_, select

from unshelve.choices import Layer
from unshelve.schemas.documents import PageText
from unshelve_core.text import Writing
from unshelve_gateway.database import open_session
from unshelve_gateway.documents.layers import Layers, layers_of, on_text_change, overlay, up_to
from unshelve_gateway.documents.tables import DocumentRow, PageRow
from unshelve_gateway.projects.tables import ProjectRow
from unshelve_gateway.search.marks import reindex_page
from unshelve_gateway.search.postings import postings
from unshelve_gateway.search.sheets import make_sheet, pack
from unshelve_gateway.search.tables import PAGE_BITS, EntryRow, MarkRow, SerialRow
from unshelve_gateway.search.terms import page_terms
from unshelve_gateway.search.vocabulary import add_words

_PAGES_A_BATCH = 64
_MARKS_A_BATCH = 10_000
_MOST_TO_WAIT_FOR = 256
_turn = threading.Lock()
on_text_change(reindex_page)


class _Entry(NamedTuple):
    page: PageRow
    project_id: str
    packed: dict[str, bytes | None]
    terms: set[str]
    words: set[str]


def index_marked(*conditions: ColumnElement[bool]) -> bool:
    """Index one batch. Whether it was a full one, so that more may wait."""
    with open_session() as db:
        marked = select(MarkRow.page_id).where(*conditions).order_by(col(MarkRow.id)).limit(_PAGES_A_BATCH)
        if db.exec(marked).first() is None:
            return False
        with _turn:
            postings(db.connection()).take_turn()
            page_ids = db.exec(marked).all()
            try:
                _index(db, set(page_ids))
            except IntegrityError as error:
                logging.warning("A page was removed while it was being indexed, so its batch waits: %s", error.orig)
                return False
    return len(page_ids) == _PAGES_A_BATCH


def _index(db: Session, page_ids: set[str]) -> None:
    """The marks are read before the pages, so one that comes in between stays."""
    marks = db.exec(select(MarkRow.id).where(col(MarkRow.page_id).in_(page_ids)).limit(_MARKS_A_BATCH)).all()
    if entries := _entries(db, page_ids):
        _save(db, entries)
    db.exec(delete(MarkRow).where(col(MarkRow.id).in_(marks)))
    db.commit()


def catch_up(db: Session, project_id: str, document_id: str | None) -> int:
    """Index what a search is about to read, and give the number of pages that are left waiting.

    Only a whole project's can be too many. So the public never finds what a correction has taken out.
    """
    owner = select(DocumentRow.id if document_id else DocumentRow.project_id).join(PageRow)
    # As a join, the database might begin with all of the project's pages, and not with the few marks.
    own = owner.where(PageRow.id == MarkRow.page_id).scalar_subquery() == (document_id or project_id)
    waiting = db.exec(select(func.count(col(MarkRow.page_id).distinct())).where(own)).one()
    if not waiting or (waiting > _MOST_TO_WAIT_FOR and document_id is None):
        return waiting
    latest = col(MarkRow.id) <= (db.exec(select(func.max(MarkRow.id))).one() or 0)
    while index_marked(own, latest):
        pass
    return 0


def _entries(db: Session, page_ids: set[str]) -> list[_Entry]:
    rows = select(PageRow, ProjectRow).select_from(PageRow).join(DocumentRow).join(ProjectRow)
    found = db.exec(rows.where(col(PageRow.id).in_(page_ids))).all()
    layers = layers_of(db, [page for page, _ in found])
    writings = {project_id: project.writing for project_id, project in {p.id: p for _, p in found}.items()}
    return [_entry(page, project.id, layers[page.id], writings[project.id]) for page, project in found]


def _entry(page: PageRow, project_id: str, layers: Layers, writing: Writing) -> _Entry:
    views = {top: _view(page, layers, top) for top in (Layer.FIRST_PASS, Layer.CORRECTED, Layer.HUMAN)}
    current = make_sheet(views[Layer.HUMAN], writing, layers[Layer.STANDARDIZED])
    differing = (layer for layer, above in pairwise(views) if views[layer].text != views[above].text)
    superseded = {layer: make_sheet(views[layer], writing) for layer in differing}
    packed = {"current": pack(current), "superseded": pack(superseded) if superseded else None}
    all_tokens = filter(None, [current.standard, *(sheet.tokens for sheet in (current, *superseded.values()))])
    words = {
        word for tokens in all_tokens for word in (*tokens.plains, *(each.plain for each in tokens.joins.values()))
    }
    return _Entry(page, project_id, packed, page_terms(project_id, current, superseded.values()), words)


def _view(page: PageRow, layers: Layers, top: Layer) -> PageText:
    return overlay(page.number, page.layout, {layer: layers[layer] for layer in up_to(top)}, None)


def _save(db: Session, entries: Sequence[_Entry]) -> None:
    serials = _serials(db, {entry.page.document_id: entry.project_id for entry in entries})
    by_id = {serials[entry.page.document_id] << PAGE_BITS | entry.page.number: entry for entry in entries}
    # An entry that is in the way belongs to a page that has moved, and is marked itself.
    replaced = or_(col(EntryRow.id).in_(by_id), col(EntryRow.page_id).in_([entry.page.id for entry in entries]))
    db.exec(delete(EntryRow).where(replaced))
    rows = [{"id": number, "page_id": entry.page.id, **entry.packed} for number, entry in by_id.items()]
    db.connection().execute(insert(EntryRow), rows)
    postings(db.connection()).add({number: entry.terms for number, entry in by_id.items()})
    words: dict[str, set[str]] = defaultdict(set)
    for entry in entries:
        words[entry.project_id] |= entry.words
    for project_id, own in words.items():
        add_words(db.connection(), project_id, own)


def _serials(db: Session, projects_by_document: dict[str, str]) -> dict[str, Any]:
    """A project's documents get theirs all at once, so that hits come in the order of uploading, not of reading."""
    known = select(SerialRow.document_id, SerialRow.serial).where(col(SerialRow.document_id).in_(projects_by_document))
    if len(serials := dict(db.exec(known).all())) == len(projects_by_document):
        return serials
    new = select(DocumentRow.id).outerjoin(SerialRow).where(col(SerialRow.serial).is_(None))
    new = new.where(col(DocumentRow.project_id).in_(set(projects_by_document.values())))
    db.exec(insert(SerialRow).from_select(["document_id"], new.order_by(col(DocumentRow.created), DocumentRow.id)))
    return dict(db.exec(known).all())
