"""Writing CSV, TSV, xlsx and word lists."""

import csv
from collections.abc import Iterator
from pathlib import Path

from unshelve_core.errors import TooLarge
from unshelve_core.messages.entries import Entry, Example, Sense
from unshelve_lexicon.formats.columns import column_named
from unshelve_lexicon.formats.files import Entries
from unshelve_lexicon.formats.table import FORMULA

_MOST_SHEET_ROWS = 2**20


def write_csv(entries: Entries, path: Path, _language: str, delimiter: str = ",") -> None:
    """A cell that a spreadsheet would take for a formula, as it does the affix `-ka`, gets an apostrophe before it."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        rows = ([f"'{cell}" if FORMULA.match(cell) else cell for cell in row] for row in _rows(entries))
        csv.writer(file, delimiter=delimiter).writerows(rows)


def write_tsv(entries: Entries, path: Path, language: str) -> None:
    write_csv(entries, path, language, "\t")


def write_workbook(entries: Entries, path: Path, _language: str) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("Entries")
    for number, row in enumerate(_rows(entries)):
        if number == _MOST_SHEET_ROWS:
            raise TooLarge(f"A sheet holds {_MOST_SHEET_ROWS:,} rows at most. Export as CSV.")
        cells = [WriteOnlyCell(sheet, f"'{text}" if text[:1] == "'" and FORMULA.match(text) else text) for text in row]
        for cell in cells:
            cell.data_type = "s"
        sheet.append([cell if cell.value else None for cell in cells])
    workbook.save(path)


def write_words(entries: Entries, path: Path, _language: str) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{word}\n" for word in dict.fromkeys(entry.headword for entry in entries()))


def _rows(entries: Entries) -> Iterator[list[str]]:
    """The header has the columns that some entry fills."""
    used = {title for entry in entries() for row in _cells(entry) for title, cell in row.items() if cell}
    order = ["headword", "variants", "part of speech", "pronunciation", "sense", "sense part of speech"]
    order += ["gloss", "definition", "example", "example translation"]
    titles = sorted({"headword", *used}, key=lambda title: (order.index(column_named(title).field), title))
    yield ["entry number", *titles]
    for number, entry in enumerate(entries(), 1):
        yield from ([str(number), *(row.get(title, "") for title in titles)] for row in _cells(entry))


def _cells(entry: Entry) -> Iterator[dict[str, str]]:
    """A row for each sense, and one more for each further example."""
    shared = {
        "headword": entry.headword,
        "variants": "; ".join(entry.variants),
        "part of speech": entry.part_of_speech,
        "pronunciation": entry.pronunciation,
    }
    for number, sense in enumerate(entry.senses or [Sense()], 1):
        for example in sense.examples or [Example(text="")]:
            yield {
                **shared,
                **{f"gloss:{tag}": "; ".join(glosses) for tag, glosses in sense.glosses.items()},
                **{f"definition:{tag}": text for tag, text in sense.definitions.items()},
                **{f"example translation:{tag}": text for tag, text in example.translations.items()},
                "sense number": str(number),
                "sense part of speech": sense.part_of_speech,
                "example": example.text,
            }
            sense = Sense(part_of_speech=sense.part_of_speech)
