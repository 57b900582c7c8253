"""Originals, the order of pages, and the check of the store."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from unshelve.choices import TextRole
from unshelve.schemas import Reply, Request
from unshelve.schemas.documents import Description, ShortText

MOST_FILES_A_DOCUMENT = 20_000

Sha256 = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{64}$")]
FileName = Annotated[str, StringConstraints(min_length=1, max_length=4096)]
PageId = Annotated[str, StringConstraints(max_length=64)]


class Original(Reply):
    """A file that is kept byte for byte."""

    name: str
    sha256: str
    size: int = Field(description="In bytes.")
    created: datetime


class NamedFile(Request):
    name: FileName = Field(description="Its path in the folder, with `/` between the parts.")
    sha256: Sha256


class Binding(Description):
    """Originals that the project holds, to become one document as the files of a ZIP would."""

    name: FileName
    files: list[NamedFile] = Field(min_length=1, max_length=MOST_FILES_A_DOCUMENT)
    text_as: TextRole | None = None


class Checksums(Request):
    checksums: list[Sha256] = Field(max_length=MOST_FILES_A_DOCUMENT)


class UploadedAs(Checksums):
    """A document's name, and the checksums of all the files that were sent for it, in their order."""

    name: FileName
    text_as: TextRole | None = None


class Page(Reply):
    id: str = Field(description="It stays when the page moves, or gets another scan.")
    number: int
    label: str | None
    width: int = Field(description="In pixels; 0 where the scan is damaged.")
    height: int
    scan_name: str
    scan_id: str = Field(description="The SHA-256 of the original that holds the page.")
    index: int = Field(description="The page's place in that file, from 0.")


class PageOrder(Request):
    pages: list[PageId] = Field(max_length=MOST_FILES_A_DOCUMENT, description="Each page's id, once, in the new order.")


class PageLabels(Request):
    labels: dict[PageId, ShortText | None] = Field(description="By the page's id. Null takes a label away.")


class Fault(Reply):
    name: str
    sha256: str
    project: str
    document_id: str | None
    fault: Literal["missing", "changed", "unreadable"]


class Verification(Reply):
    """One stretch of the check. Files are taken in the order of their checksums."""

    files: int
    bytes: int
    faults: list[Fault]
    next: str | None = Field(description="Send it as `after` to go on. Null at the end.")
