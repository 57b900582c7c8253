"""Documents, their pages and their text."""

from datetime import datetime

from pydantic import Field

from unshelve.choices import Layer
from unshelve.schemas import Reply, Request
from unshelve_core.errors import Problem
from unshelve_core.page import Layout, LineText


class Document(Reply):
    """One uploaded file."""

    id: str
    name: str
    sha256: str
    size: int = Field(description="In bytes.")
    pages: int
    problem: Problem | None = Field(description="Why the file, or its transcription, cannot be used.")
    created: datetime


class PageText(Reply):
    """A page as one of its text layers shows it."""

    number: int = Field(description="The page's place in its file, from 1.")
    text: str = Field(description="The lines, joined by line feeds.")
    engine: str | None = Field(description="What read the page.")
    layout: Layout | None = Field(description="Null until the page has been read.")
    lines: list[LineText] = Field(description="One for each line of the layout, in its order.")
    layers: list[Layer] = Field(description="For each line, the layer that its text comes from.")


class DocumentText(Reply):
    """The JSON export."""

    document: Document
    pages: list[PageText]


class Reading(PageText):
    notes: list[str] = Field(description="Warnings, such as letters that the stock model cannot output.")


class LineCorrection(Request):
    text: str = Field(max_length=10_000, pattern=r"^[^\p{Cc}]*$", description="One line, with no control characters.")
