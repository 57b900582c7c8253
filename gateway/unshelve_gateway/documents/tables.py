"""The tables of documents, pages and text layers."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import chain

from sqlalchemy import BigInteger, Index
from sqlmodel import Field, Session, SQLModel, UniqueConstraint, col, select, update

from unshelve_core.errors import NotFound, Problem
from unshelve_core.messages.ocr import Scan, ScanPage
from unshelve_core.page import Layout, LineText, Word
from unshelve_core.store import new_id
from unshelve_gateway.database import json_field, now

IDS_A_QUERY = 500
_PAGES_A_QUERY = 16


class DocumentRow(SQLModel, table=True):
    __tablename__ = "documents"
    __table_args__ = (Index("ix_documents_identifier", "project_id", "identifier", unique=True),)

    id: str = Field(default_factory=new_id, primary_key=True)
    project_id: str = Field(foreign_key="projects.id", index=True)
    name: str
    identifier: str | None = None
    dublin_core: dict[str, list[str]] = json_field(dict[str, list[str]], default_factory=dict)
    sha256: str
    """Of its first original."""
    size: int = Field(sa_type=BigInteger)
    fingerprint: str | None = Field(default=None, index=True)
    pages: int = 0
    problem: Problem | None = json_field(Problem, default=None)
    notes: list[str] = json_field(list[str], default_factory=list)
    created: datetime = Field(default_factory=now)


class FieldValuesRow(SQLModel, table=True):
    """One element of a description, as it is searched."""

    __tablename__ = "field_values"

    document_id: str = Field(foreign_key="documents.id", primary_key=True)
    element: str = Field(primary_key=True)
    folded: str


class OriginalRow(SQLModel, table=True):
    """A file that came in. It stays when its pages are replaced or removed."""

    __tablename__ = "originals"

    id: str = Field(default_factory=new_id, primary_key=True)
    project_id: str = Field(foreign_key="projects.id")
    document_id: str | None = Field(foreign_key="documents.id", index=True)
    """None while the file waits to be bound into a document."""
    name: str
    sha256: str = Field(index=True)
    size: int = Field(sa_type=BigInteger)
    created: datetime = Field(default_factory=now)


class PageRow(SQLModel, table=True):
    """Text belongs to the id. The number is only the page's present place."""

    __tablename__ = "pages"
    __table_args__ = (UniqueConstraint("document_id", "number"),)

    id: str = Field(default_factory=new_id, primary_key=True)
    document_id: str = Field(foreign_key="documents.id")
    number: int
    label: str | None = None
    scan_id: str = ""
    scan_name: str = ""
    index: int = 0
    """The page's place in its scan, from 0."""
    width: int = 0
    height: int = 0
    layout: Layout | None = json_field(Layout, default=None)
    lines_imported: bool = False
    transcription: list[str] | None = json_field(list[str], default=None)
    """A person's text of the page, not aligned to its lines."""
    unplaced: list[str] = json_field(list[str], default_factory=list)
    """Corrections of an earlier scan that fit no line of this one."""

    @property
    def scan(self) -> Scan:
        return Scan(id=self.scan_id, name=self.scan_name)

    @property
    def scan_page(self) -> ScanPage:
        return ScanPage(scan=self.scan, index=self.index)

    def show(self, scan: Scan, index: int, size: tuple[int, int]) -> None:
        self.scan_id, self.scan_name, self.index, (self.width, self.height) = scan.id, scan.name, index, size

    @property
    def lasting_layout(self) -> Layout | None:
        """The lines that every later reading keeps. A page that seemed blank is searched again."""
        return self.layout if self.layout and self.layout.lines else None


class MachineLayerRow(SQLModel, table=True):
    __tablename__ = "machine_layers"

    page_id: str = Field(foreign_key="pages.id", primary_key=True)
    layer: str = Field(primary_key=True)
    engine: str
    texts: list[LineText] = json_field(list[LineText])


class HumanLineRow(SQLModel, table=True):
    """A table of its own, to which no job writes."""

    __tablename__ = "human_lines"

    page_id: str = Field(foreign_key="pages.id", primary_key=True)
    line_id: str = Field(primary_key=True)
    text: str
    words: list[Word] = json_field(list[Word], default_factory=list)
    changed: datetime = Field(default_factory=now)

    @property
    def line_text(self) -> LineText:
        return LineText(line=self.line_id, text=self.text, confidence=1, words=self.words)


def find_document(db: Session, document_id: str) -> DocumentRow:
    document = db.get(DocumentRow, document_id)
    if document is None:
        raise NotFound(f"There is no document {document_id}.")
    return document


def find_documents(db: Session, project_id: str, ids: Sequence[str]) -> Iterator[DocumentRow]:
    """A project's documents, each once, in the order of `ids`."""
    ids = list(dict.fromkeys(ids))
    for start in range(0, len(ids), IDS_A_QUERY):
        wanted = ids[start : start + IDS_A_QUERY]
        rows = db.exec(select(DocumentRow).where(col(DocumentRow.id).in_(wanted)))
        found = {row.id: row for row in rows if row.project_id == project_id}
        if missing := [each for each in wanted if each not in found]:
            raise NotFound(f"The project has no document {missing[0]}.")
        yield from (found[each] for each in wanted)


def find_page(db: Session, document: DocumentRow, number: int, *, lock: bool = False) -> PageRow:
    query = select(PageRow).where(PageRow.document_id == document.id, PageRow.number == number)
    page = db.exec(query.with_for_update() if lock else query).first()
    if page is None:
        raise NotFound(f"{document.name} has {document.pages} pages, so there is no page {number}.")
    return page


def held_by(db: Session, project_id: str, checksums: Sequence[str]) -> dict[str, int]:
    """The sizes of those of these files that the project holds. Another project's do not count."""
    rows = select(OriginalRow.sha256, OriginalRow.size).where(OriginalRow.project_id == project_id)
    parts = (checksums[start : start + IDS_A_QUERY] for start in range(0, len(checksums), IDS_A_QUERY))
    return {sha256: size for part in parts for sha256, size in db.exec(rows.where(col(OriginalRow.sha256).in_(part)))}


def hold(db: Session, document: DocumentRow) -> None:
    """Have the order of the document's pages to this transaction alone. A write takes the lock on both databases."""
    db.exec(update(DocumentRow).where(col(DocumentRow.id) == document.id).values(pages=DocumentRow.pages))
    db.refresh(document)


def hold_page(db: Session, page: PageRow) -> None:
    """Have the page's lines and text to this transaction alone, as they now are."""
    if not db.exec(update(PageRow).where(col(PageRow.id) == page.id).values(label=PageRow.label)).rowcount:
        raise NotFound(f"Page {page.number} has just been removed.")
    db.refresh(page)


def page_batches(db: Session, document: DocumentRow) -> Iterator[Sequence[PageRow]]:
    """In the order that they had at the start, whatever moves meanwhile."""
    ids = db.exec(select(PageRow.id).where(PageRow.document_id == document.id).order_by(col(PageRow.number))).all()
    for start in range(0, len(ids), _PAGES_A_QUERY):
        wanted = ids[start : start + _PAGES_A_QUERY]
        found = {page.id: page for page in db.exec(select(PageRow).where(col(PageRow.id).in_(wanted)))}
        yield [found[each] for each in wanted if each in found]


def pages_of(db: Session, document: DocumentRow) -> Iterator[PageRow]:
    """In order, a few in memory at a time."""
    return chain.from_iterable(page_batches(db, document))
