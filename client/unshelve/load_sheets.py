"""What each catalogue loads: which exports, in which folders, and the spreadsheets that list them."""

import csv
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from unshelve.choices import Catalogue
from unshelve.records import FORMULA
from unshelve.schemas.documents import DUBLIN_CORE_ELEMENTS, Document
from unshelve_core.messages.entries import Entry

RECORDS = "records.csv"
WORDS = "words.csv"


@dataclass
class Exported:
    document: Document
    folder: Path
    stem: str
    files: list[str] = field(default_factory=list)
    """Below `folder`."""
    failures: list[str] = field(default_factory=list)
    left_over: list[Path] = field(default_factory=list)
    """Files of an earlier export, from when the document had more pages."""
    engine: str = ""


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
        for name, columns in self.sheets.items():
            rows = [{head: column(each) for head, column in columns.items()} for each in exported]
            _write(folder / name, rows, self.between_values)


def _write(file: Path, rows: Sequence[Mapping[str, Sequence[str]]], between_values: str) -> None:
    """A column for which no row has a value is left out."""
    heads = [head for head in rows[0] if any(row[head] for row in rows)]
    cells = ([re.sub(f"^(?={FORMULA})", "'", between_values.join(row[head])) for head in heads] for row in rows)
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("w", encoding="utf-8", newline="") as out:
        csv.writer(out).writerows([heads, *cells])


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
    "engine": lambda each: [each.engine],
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
    None: Delivery("txt", {RECORDS: _ANY}),
    Catalogue.OMEKA: Delivery("jpg,alto", {"items.csv": _OMEKA}, "{name}"),
    Catalogue.ISLANDORA: Delivery("jpg,hocr,page-txt", {"metadata.csv": _ISLANDORA}, "{name}/page"),
    Catalogue.MUKURTU: Delivery(
        "pdf,txt", {"documents.csv": _MUKURTU_MEDIA, "items.csv": _MUKURTU_ITEMS}, "{name}", ";"
    ),
}


def write_words(folder: Path, entries: Iterable[Entry]) -> bool:
    """Mukurtu's sheet of dictionary words, with one row for each entry. Whether there are any."""
    if rows := list(map(_word, entries)):
        _write(folder / WORDS, rows, ";")
    return bool(rows)


def _word(entry: Entry) -> dict[str, list[str]]:
    senses = entry.senses
    columns = {
        "Translation": [gloss for sense in senses for glosses in sense.glosses.values() for gloss in glosses],
        "Definition": [" / ".join(text for sense in senses for text in sense.definitions.values())],
        "Word Type": [entry.part_of_speech, *(sense.part_of_speech for sense in senses)],
        "Alternate Spelling": entry.variants,
        "Pronunciation": [entry.pronunciation],
        "Source": [entry.source.name],
    }
    filled = {head: list(dict.fromkeys(filter(None, values))) for head, values in columns.items()}
    return {"Title": [entry.headword], **{head: [""] for head in (*_PROTOCOLS, "Language")}, **filled}
