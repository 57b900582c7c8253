"""The tables of the search index. One more, `search_terms`, differs by database and is the matter of `postings`."""

from sqlalchemy import BigInteger, Integer
from sqlmodel import Field, SQLModel, UniqueConstraint

PAGE_BITS = 20
"""An entry's id is its document's serial number followed by these bits of page number, so ids are in reading order."""
_Serial = BigInteger().with_variant(Integer(), "sqlite")  # SQLite's INTEGER has 64 bits, and only it is a row id.


class MarkRow(SQLModel, table=True):
    """A page that waits to be indexed. Each change adds a mark of its own, so none is lost while one is handled."""

    __tablename__ = "search_marks"

    id: int | None = Field(default=None, primary_key=True, sa_type=_Serial)
    page_id: str = Field(foreign_key="pages.id", ondelete="CASCADE", index=True)


class SerialRow(SQLModel, table=True):
    __tablename__ = "search_documents"

    serial: int | None = Field(default=None, primary_key=True, sa_type=_Serial)
    document_id: str = Field(foreign_key="documents.id", ondelete="CASCADE", unique=True)


class EntryRow(SQLModel, table=True):
    """All that is needed to find a page's hits. Parsing its layers instead would take ten times as long."""

    __tablename__ = "search_entries"

    id: int = Field(primary_key=True, sa_type=_Serial, sa_column_kwargs={"autoincrement": False})
    page_id: str = Field(foreign_key="pages.id", ondelete="CASCADE", unique=True)
    current: bytes
    """The packed sheet of the page as it reads now."""
    superseded: bytes | None
    """Those of its lower layers, where they differ."""


class WordRow(SQLModel, table=True):
    """The words of a project without their diacritics, among which a fuzzy search looks for near ones."""

    __tablename__ = "search_words"
    __table_args__ = (UniqueConstraint("project_id", "word"),)

    id: int | None = Field(default=None, primary_key=True, sa_type=_Serial)
    project_id: str = Field(foreign_key="projects.id", ondelete="CASCADE", index=True)
    word: str
