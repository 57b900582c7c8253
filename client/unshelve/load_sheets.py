"""What each catalogue loads: which exports, in which folders, and the spreadsheets that list them."""

import csv
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from unshelve.choices import Catalogue
from unshelve.records import FORMULA
from unshelve.schemas.documents import DUBLIN_CORE_ELEMENTS, Document


@dataclass(frozen=True)
class Exported:
    document: Document
    folder: Path
    stem: str
    files: Sequence[str]
    """Below `folder`."""


Column = Callable[[Exported], Sequence[str]]


def _field(element: str, most: int | None = None) -> Column:
    return lambda each: each.document.catalogue_record.get(element, [])[:most]


def _text(each: Exported) -> list[str]:
    file = each.folder / f"{each.stem}.txt"
    return [file.read_text(encoding="utf-8").replace("\f", "\n").strip()] if file.name in each.files else []


def _blank(each: Exported) -> list[str]:
    """A column that only the archive can fill in."""
    return [""]


@dataclass(frozen=True)
class Delivery:
    formats: str
    sheets: Mapping[str, Mapping[str, Column]]
    name: str = "{path}"
    """Of a document's files: `path` has the folders of its name, and `name` has not."""
    between_values: str = "|"

    def write_sheets(self, folder: Path, exported: Sequence[Exported]) -> None:
        """A column for which no document has a value is left out."""
        for name, columns in self.sheets.items():
            used = {head: column for head, column in columns.items() if any(map(column, exported))}
            with (folder / name).open("w", encoding="utf-8", newline="") as file:
                writer = csv.writer(file)
                writer.writerow(used)
                writer.writerows([self._cell(column(each)) for column in used.values()] for each in exported)

    def _cell(self, values: Sequence[str]) -> str:
        return re.sub(f"^(?={FORMULA})", "'", self.between_values.join(values))


_TITLE, _IDENTIFIER = _field("title", 1), _field("identifier", 1)
_PROTOCOLS = {"Cultural Protocols > Protocols": _blank, "Cultural Protocols > Sharing Setting": _blank}
_MUKURTU_FIELDS = (
    "creator",
    "contributor",
    "description",
    "publisher",
    "subject",
    "language",
    "format",
    "type",
    "source",
)
_ANY: dict[str, Column] = {
    "file": lambda each: [each.document.name],
    **{element: _field(element) for element in ("identifier", *DUBLIN_CORE_ELEMENTS)},
    "exports": lambda each: each.files,
}
_OMEKA: dict[str, Column] = {
    **{f"dcterms:{element}": _field(element) for element in DUBLIN_CORE_ELEMENTS},
    "files": lambda each: each.files,
}
_ISLANDORA: dict[str, Column] = {
    "id": lambda each: [each.stem.partition("/")[0]],
    "title": _TITLE,
    "field_model": lambda each: ["Paged Content"],
    **{f"field_{element}": _field(element) for element in ("identifier", "description", "rights")},
}
_MUKURTU_MEDIA: dict[str, Column] = {
    "Name": lambda each: [each.stem],
    "Document": lambda each: [f"{each.stem}.pdf"],
    "Identifier": _IDENTIFIER,
    **_PROTOCOLS,
}
_MUKURTU_ITEMS: dict[str, Column] = {
    "Title": _TITLE,
    "Identifier": _IDENTIFIER,
    **_PROTOCOLS,
    "Category": _blank,
    **{element.capitalize(): _field(element) for element in _MUKURTU_FIELDS},
    "Date Description": _field("date"),
    "Rights and Usage": _field("rights"),
    "Media Assets": lambda each: [each.stem],
    "Transcription": _text,
}
DELIVERIES: dict[Catalogue | None, Delivery] = {
    None: Delivery("txt", {"records.csv": _ANY}),
    Catalogue.OMEKA: Delivery("jpg,alto", {"items.csv": _OMEKA}, "{name}"),
    Catalogue.ISLANDORA: Delivery("jpg,hocr,page-txt", {"metadata.csv": _ISLANDORA}, "{name}/page"),
    Catalogue.MUKURTU: Delivery(
        "pdf,txt", {"documents.csv": _MUKURTU_MEDIA, "items.csv": _MUKURTU_ITEMS}, "{name}", ";"
    ),
}
