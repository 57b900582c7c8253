"""The tables of documents, pages and text layers."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from sqlalchemy import BigInteger
from sqlmodel import Field, Session, SQLModel, UniqueConstraint, col, select

from unshelve_core.errors import NotFound, Problem
from unshelve_core.messages.ocr import Scan
from unshelve_core.page import Layout, LineText
from unshelve_core.store import new_id
from unshelve_gateway.database import json_field, now

_IDS_A_QUERY = 500


class DocumentRow(SQLModel, table=True):
    __tablename__ = "documents"

    id: str = Field(default_factory=new_id, primary_key=True)
    project_id: str = Field(foreign_key="projects.id", index=True)
    name: str
    sha256: str
    """Also the original's id in the store, so a file that is uploaded twice is kept once."""
    size: int = Field(sa_type=BigInteger)
    pages: int = 0
    problem: Problem | None = json_field(Problem, default=None)
    created: datetime = Field(default_factory=now)

    @property
    def scan(self) -> Scan:
        return Scan(id=self.sha256, name=self.name)


class PageRow(SQLModel, table=True):
    __tablename__ = "pages"
    __table_args__ = (UniqueConstraint("document_id", "number"),)

    id: str = Field(default_factory=new_id, primary_key=True)
    document_id: str = Field(foreign_key="documents.id")
    number: int
    layout: Layout | None = json_field(Layout, default=None)
    """Once it has lines it never changes, so the layers' line ids stay valid."""
    transcription: list[str] | None = json_field(list[str], default=None)
    """A person's text of the page, not aligned to its lines."""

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
    changed: datetime = Field(default_factory=now)


def find_document(db: Session, document_id: str) -> DocumentRow:
    document = db.get(DocumentRow, document_id)
    if document is None:
        raise NotFound(f"There is no document {document_id}.")
    return document


def find_documents(db: Session, project_id: str, ids: Sequence[str]) -> Iterator[DocumentRow]:
    """A project's documents, each once, in the order of `ids`."""
    ids = list(dict.fromkeys(ids))
    for start in range(0, len(ids), _IDS_A_QUERY):
        wanted = ids[start : start + _IDS_A_QUERY]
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


def pages_of(db: Session, document: DocumentRow) -> Iterator[PageRow]:
    """In order, a few in memory at a time."""
    for start in range(0, document.pages, 50):
        numbers = col(PageRow.number).between(start + 1, start + 50)
        query = select(PageRow).where(PageRow.document_id == document.id, numbers).order_by(col(PageRow.number))
        yield from db.exec(query).all()
