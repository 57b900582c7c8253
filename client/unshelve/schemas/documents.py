"""Documents, their pages and their text."""

import unicodedata
from datetime import datetime
from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints

from unshelve.choices import Layer
from unshelve.schemas import Reply, Request
from unshelve_core.errors import Problem
from unshelve_core.page import Layout, LineText

DublinCoreElement = Literal[
    "title",
    "creator",
    "subject",
    "description",
    "publisher",
    "contributor",
    "date",
    "type",
    "format",
    "identifier",
    "source",
    "language",
    "relation",
    "coverage",
    "rights",
]
DUBLIN_CORE_ELEMENTS: tuple[DublinCoreElement, ...] = get_args(DublinCoreElement)

_IN_NFC = AfterValidator(lambda text: unicodedata.normalize("NFC", text))
_ONE_OR_MORE = BeforeValidator(lambda values: [values] if isinstance(values, str) else values)
ShortText = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500, pattern=r"^[^\p{Cc}]*$"), _IN_NFC
]
FieldValue = Annotated[str, StringConstraints(max_length=20_000, pattern=r"^[\t\n\r\P{Cc}]*$"), _IN_NFC]
DublinCore = dict[DublinCoreElement, Annotated[list[FieldValue], Field(max_length=200), _ONE_OR_MORE]]


class Description(Request):
    """What the archive's catalogue says of a document."""

    identifier: ShortText | None = Field(default=None, description="The archive's own. It is unique in a project.")
    dublin_core: DublinCore = Field(default={}, description="For each element, its value or a list of them.")


class Document(Reply):
    """The pages of one file, or of several that were bound together."""

    id: str
    name: str
    identifier: str | None = None
    dublin_core: dict[DublinCoreElement, list[str]] = Field(default={})
    sha256: str = Field(description="Of its first original, which is the uploaded file where there was just one.")
    size: int = Field(description="Of that original, in bytes.")
    pages: int
    problem: Problem | None = Field(description="Why the file, or its transcription, cannot be used.")
    notes: list[str] = Field(default=[], description="What was passed over when it came in, and why.")
    created: datetime

    @property
    def catalogue_record(self) -> dict[str, list[str]]:
        """The Dublin Core fields, with a title in any case, and the archive's identifier before any other."""
        fields: dict[str, list[str]] = {"title": [self.name]}
        fields.update(self.dublin_core.items())
        if self.identifier:
            fields["identifier"] = list(dict.fromkeys([self.identifier, *fields.get("identifier", [])]))
        return fields


class PageText(Reply):
    """A page as one of its text layers shows it."""

    id: str | None = Field(default=None, description="It stays when the page moves. Null for a page that is not kept.")
    number: int = Field(description="The page's place in its document, from 1.")
    label: str | None = Field(default=None, description="The number as printed, such as `xii` or `3v`.")
    text: str = Field(description="The lines, joined by line feeds.")
    engine: str | None = Field(description="What read the page.")
    layout: Layout | None = Field(description="Null until the page has been read.")
    lines: list[LineText] = Field(description="One for each line of the layout, in its order.")
    layers: list[Layer] = Field(description="For each line, the layer that its text comes from.")
    unplaced: list[str] = Field(default=[], description="Corrections of an earlier scan that fit no line of this one.")


class DocumentText(Reply):
    """The JSON export."""

    document: Document
    pages: list[PageText]


class Reading(PageText):
    notes: list[str] = Field(description="Warnings, such as letters that the stock model cannot output.")


class LineCorrection(Request):
    text: str = Field(max_length=10_000, pattern=r"^[^\p{Cc}]*$", description="One line, with no control characters.")
    page_id: str | None = Field(
        default=None, description="If given, nothing is saved once another page has the number."
    )
