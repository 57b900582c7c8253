"""Making documents, and adding pages to them, from files that are in the store."""

import hashlib
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from sqlmodel import Session, col, delete, select, update

from unshelve.choices import TextRole
from unshelve.schemas import adapter
from unshelve.schemas.documents import Description
from unshelve_core.errors import InvalidInput, Problem, TooLarge
from unshelve_core.images import MOST_PAGES
from unshelve_core.messages.ocr import Scan, ScanInfo
from unshelve_gateway.documents.descriptions import describe
from unshelve_gateway.documents.layers import import_text
from unshelve_gateway.documents.originals import Stored, clean_name
from unshelve_gateway.documents.tables import DocumentRow, OriginalRow, PageRow, hold
from unshelve_gateway.formats.transcriptions import Transcription
from unshelve_gateway.projects.alphabet import grown
from unshelve_gateway.projects.tables import ProjectRow
from unshelve_gateway.search.marks import reindex_document
from unshelve_gateway.services import OCR


@dataclass(frozen=True)
class NewPage:
    scan: Scan
    index: int = 0
    size: tuple[int, int] = (0, 0)
    """A page of a damaged file has none. It keeps its place, and fails alone when it is read."""
    label: str | None = None
    packed_text: bytes | None = None
    """As objects, the words of a long book would take a gigabyte."""
    text_role: TextRole = TextRole.GROUND_TRUTH

    def with_text(self, text: Transcription, role: TextRole) -> "NewPage":
        return replace(self, packed_text=zlib.compress(adapter(Transcription).dump_json(text), 1), text_role=role)

    def text(self) -> Transcription | None:
        return adapter(Transcription).validate_json(zlib.decompress(self.packed_text)) if self.packed_text else None


@dataclass(frozen=True)
class Draft:
    """A document before it is saved. The first of its originals gives it its checksum."""

    name: str
    originals: list[Stored]
    pages: list[NewPage] = field(default_factory=list)
    description: Description = field(default_factory=Description)
    notes: list[str] = field(default_factory=list)
    problem: Problem | None = None
    fingerprint: str | None = None


def pages_in(file: Stored) -> list[NewPage]:
    """It raises `UnreadableFile` for what is no image or PDF."""
    info = OCR.call("POST", "/v1/scans/inspect", ScanInfo, file.scan)
    return [NewPage(file.scan, index, size) for index, size in enumerate(info.sizes)]


def fingerprint(name: str, checksums: Iterable[str], role: TextRole | None) -> str:
    """What tells a client that it has sent these files under this name before."""
    return hashlib.sha256("\n".join([clean_name(name), role or "", *checksums]).encode()).hexdigest()


def add_document(db: Session, project_id: str, draft: Draft) -> DocumentRow:
    first = draft.originals[0] if draft.originals else Stored("", "", 0)
    document = DocumentRow(
        project_id=project_id,
        name=clean_name(draft.name),
        sha256=first.sha256,
        size=first.size,
        problem=draft.problem,
        fingerprint=draft.fingerprint,
    )
    db.add(document)
    describe(db, document, draft.description)
    _add_pages(db, document, draft, 1)
    return document


def insert_pages(db: Session, document: DocumentRow, draft: Draft, before: int | None = None) -> list[PageRow]:
    """Put the draft's pages before the page of this number, or at the end. No page that moves changes otherwise."""
    hold(db, document)
    before = before or document.pages + 1
    if before > document.pages + 1:
        raise InvalidInput(f"{document.name} has {document.pages} pages, so there is no page {before}.")
    if before <= document.pages:
        shift_pages(db, document, before, len(draft.pages))
    if draft.pages:
        document.problem = None
    return _add_pages(db, document, draft, before)


def shift_pages(db: Session, document: DocumentRow, first: int, places: int) -> None:
    """Numbers are unique at every moment, so they move by way of the negative ones."""
    own, number = update(PageRow).where(col(PageRow.document_id) == document.id), col(PageRow.number)
    db.exec(own.where(number >= first).values(number=-number - places))
    db.exec(own.where(number < 0).values(number=-number))
    reindex_document(db, document.id)


def add_originals(db: Session, project_id: str, document_id: str | None, files: Iterable[Stored]) -> None:
    db.add_all(
        OriginalRow(project_id=project_id, document_id=document_id, name=file.name, sha256=file.sha256, size=file.size)
        for file in dict.fromkeys(files)
    )


def release_waiting(db: Session, document: DocumentRow) -> None:
    """The originals that waited to be bound now belong to this document."""
    bound = select(OriginalRow.sha256).where(OriginalRow.document_id == document.id)
    waiting = col(OriginalRow.document_id).is_(None), col(OriginalRow.project_id) == document.project_id
    db.exec(delete(OriginalRow).where(*waiting, col(OriginalRow.sha256).in_(bound)))


def _add_pages(db: Session, document: DocumentRow, draft: Draft, first: int) -> list[PageRow]:
    document.pages += len(draft.pages)
    if document.pages > MOST_PAGES:
        raise TooLarge(f"{document.name} would have {document.pages:,} pages, and the limit is {MOST_PAGES:,}.")
    document.notes = [*document.notes, *draft.notes]
    add_originals(db, document.project_id, document.id, draft.originals)
    rows = [PageRow(document_id=document.id, number=first + place) for place in range(len(draft.pages))]
    for row, page in zip(rows, draft.pages, strict=True):
        row.show(page.scan, page.index, page.size)
        row.label = page.label
    db.add_all(rows)
    db.flush()
    _learn_letters(db, document, [_save_text(db, row, page) for row, page in zip(rows, draft.pages, strict=True)])
    return rows


def _save_text(db: Session, row: PageRow, page: NewPage) -> str:
    """The result is the page's ground truth, if it has any."""
    if (text := page.text()) is None:
        return ""
    row.label = row.label or text.label
    import_text(db, row, text, page.text_role)
    db.flush()
    db.expire(row, ["layout"])
    return " ".join(text.lines) if page.text_role is TextRole.GROUND_TRUTH else ""


def _learn_letters(db: Session, document: DocumentRow, texts: Sequence[str]) -> None:
    if any(texts):
        project = db.get_one(ProjectRow, document.project_id, with_for_update=True, populate_existing=True)
        project.alphabet = grown(project.alphabet, texts)
        db.flush()
