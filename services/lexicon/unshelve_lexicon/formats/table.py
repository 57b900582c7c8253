"""Reading CSV, TSV, xlsx and word lists. A row is a sense; rows with one entry number are one entry."""

import re
from collections.abc import Iterator
from itertools import chain, groupby, islice

from unshelve_core.messages.entries import Source
from unshelve_core.text import split_lines
from unshelve_lexicon.dictionary.drafts import Draft, ExampleDraft, SenseDraft
from unshelve_lexicon.formats.columns import Column, columns_given, columns_of_header, is_header
from unshelve_lexicon.formats.files import Reading
from unshelve_lexicon.formats.rows import Row, sheets, text_rows

_ROWS_ABOVE_A_HEADER = 10
_SPREADSHEET_ERRORS = frozenset(("#NAME?", "#REF!", "#VALUE!", "#N/A", "#DIV/0!", "#NULL!", "#NUM!"))
_TITLE = "It stands alone above the table, as a title does."
FORMULA = re.compile(r"'*[-=+@]")


def read_csv(reading: Reading) -> Iterator[Draft]:
    return _read(reading, reading.file.name, text_rows(reading.file, reading.options.encoding))


def read_tsv(reading: Reading) -> Iterator[Draft]:
    delimiters = "\t" if b"\t" in reading.file.head() else "\t,;|"
    return _read(reading, reading.file.name, text_rows(reading.file, reading.options.encoding, delimiters))


def read_workbook(reading: Reading) -> Iterator[Draft]:
    """The sheets that have a dictionary's header; or, where none has, the first of the widest."""
    tops = {title: list(islice(rows, _ROWS_ABOVE_A_HEADER)) for title, rows in sheets(reading.file)}
    widths = {title: min(max(len(_filled(cells)) for _, cells in top), 2) for title, top in tops.items() if top}
    headed = [title for title in widths if _header_place(tops[title]) >= 0]
    chosen = headed or sorted(widths, key=lambda title: -widths[title])[:1]
    for title, rows in sheets(reading.file):
        if title in chosen:
            yield from _read(reading, f"{reading.file.name}, sheet {title}", rows)
        elif title in widths:
            reading.notes.append(f"The sheet {title} has no header of a dictionary, and was left out.")


def read_words(reading: Reading) -> Iterator[Draft]:
    for number, line in enumerate(split_lines(reading.file.text(reading.options.encoding)), 1):
        if line.strip():
            yield Draft(reading.file.source(number), line, fault=_remark(line), is_distinct=False)


def _remark(first_cell: str) -> str:
    return "It is a comment." if first_cell.startswith(("# ", "```")) else ""


def _filled(cells: list[str]) -> list[str]:
    return [cell for cell in cells if cell.strip()]


def _read(reading: Reading, name: str, rows: Iterator[Row]) -> Iterator[Draft]:
    top = list(islice(rows, _ROWS_ABOVE_A_HEADER))
    if not top:
        return
    place = {None: _header_place(top), True: _first_full_place(top), False: -1}[reading.options.header]
    columns = _columns(reading, name, top, place)
    table = _Table(reading, name, columns, top[place][1] if place >= 0 else None)
    titles = top[: _first_full_place(top)] if place < 0 else []
    yield from (Draft(Source(name=name, line=line), "".join(cells), fault=_TITLE) for line, cells in titles)
    yield from table.drafts(chain(top[place + 1 + len(titles) :], rows))


def _header_place(top: list[Row]) -> int:
    """Among the first rows, or -1."""
    first_full = _first_full_place(top)
    return next((at for at, (_, cells) in enumerate(top) if is_header(_filled(cells), at == first_full)), -1)


def _first_full_place(top: list[Row]) -> int:
    """Of the first row with several cells, where a good share has several."""
    full = [place for place, (_, cells) in enumerate(top) if len(_filled(cells)) > 1]
    return full[0] if len(full) > len(top) / 3 else 0


def _columns(reading: Reading, name: str, top: list[Row], header: int) -> list[Column]:
    if reading.options.columns:
        columns = columns_given(reading.options.columns)
    elif header >= 0:
        columns = columns_of_header(top[header][1], f"{name}, line {top[header][0]}")
    else:
        margin = min(next(at for at, cell in enumerate(cells) if cell.strip()) for _, cells in top)
        columns = [*[Column("")] * margin, Column("headword"), Column("gloss")]
    found = f"has its header in line {top[header][0]}" if header >= 0 else "has no header"
    titles = ", ".join(column.title or "-" for column in columns)
    reading.notes.append(f"{name} {found}. Its columns were read as: {titles}.")
    return columns


class _Table:
    def __init__(self, reading: Reading, name: str, columns: list[Column], header: list[str] | None) -> None:
        self._reading, self._name, self._header = reading, name, header
        self._columns = [column._replace(language=column.language or reading.gloss_language) for column in columns]
        self._places = {column.field: place for place, column in enumerate(columns)}
        self._is_numbered = "entry" in self._places

    def drafts(self, rows: Iterator[Row]) -> Iterator[Draft]:
        rows = (row for row in rows if row[1] != self._header)
        if not self._is_numbered:
            return (self._draft([row]) for row in rows)
        # Only an export has entry numbers, and only there is an apostrophe before a sign no letter.
        rows = (
            (line, [each.removeprefix("'") if FORMULA.match(each) else each for each in cells]) for line, cells in rows
        )
        return (self._draft(list(group)) for _, group in groupby(rows, lambda row: self._cell(row, "entry") or row[0]))

    def _cell(self, row: Row, field: str) -> str:
        place = self._places.get(field, len(row[1]))
        return row[1][place].strip() if place < len(row[1]) else ""

    def _draft(self, rows: list[Row]) -> Draft:
        draft = Draft(Source(name=self._name, line=rows[0][0]), is_distinct=self._is_numbered)
        draft.fault = _remark(rows[0][1][0])
        number = None
        for row in rows:
            if not draft.senses or not number or number != self._cell(row, "sense"):
                draft.senses.append(SenseDraft())
            number = self._is_numbered and self._cell(row, "sense")
            self._take(draft, row[1])
        return draft

    def _take(self, draft: Draft, cells: list[str]) -> None:
        sense, example = draft.senses[-1], ExampleDraft("")
        for (field, language, name), cell in zip(self._columns, cells, strict=False):
            if not cell:
                continue
            if field and cell in _SPREADSHEET_ERRORS:
                draft.fault = f"A spreadsheet took a cell for a formula, and saved {cell}. Format the column as text."
            match field:
                case "headword":
                    draft.headword = cell
                case "gloss":
                    sense.glosses.append((str(language), cell))
                case "definition":
                    sense.definitions.append((str(language), cell))
                case "variants" if cell not in draft.variants:
                    draft.variants.append(cell)
                case "part of speech":
                    draft.part_of_speech = cell
                case "sense part of speech":
                    sense.part_of_speech = cell
                case "pronunciation":
                    draft.pronunciation = cell
                case "example":
                    example = ExampleDraft(cell, [] if example.text else example.translations)
                    sense.examples.append(example)
                case "example translation":
                    example.translations.append((str(language), cell))
                case "":
                    self._reading.pass_over([name or "an unnamed column"])
        if len(cells) > len(self._columns):
            self._beyond(draft, cells)

    def _beyond(self, draft: Draft, cells: list[str]) -> None:
        beyond = [place for place in range(len(self._columns), len(cells)) if cells[place].strip()]
        if beyond and self._header and beyond[-1] >= len(self._header):
            draft.fault = (
                "It has more cells than the header. Put quotation marks around a cell that holds the delimiter."
            )
        else:
            self._reading.pass_over(f"column {place + 1}" for place in beyond)
