"""The rows of a table, from delimited text or a workbook."""

import csv
import io
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any
from zipfile import BadZipFile, ZipFile

from unshelve_core.errors import UnreadableFile
from unshelve_lexicon.formats.files import File, members

Row = tuple[int, list[str]]
"""The line at which a row begins, and its cells. No row is blank."""
WORKBOOKS = (".xlsx", ".xlsm")
_LINES_TO_JUDGE_BY = 200
_DECLARED = re.compile(r'"?sep=(.)"?[ \t]*(?=[\r\n])')
csv.field_size_limit(2**30)


def text_rows(file: File, encoding: str | None = None, delimiters: str = "\t,;|") -> Iterator[Row]:
    """The delimiter is the one of `delimiters` that parts the most rows alike."""
    text = file.text(encoding)
    if declared := _DECLARED.match(text):
        text, delimiters = text[declared.end() :], declared[1]
    sample = list(islice(io.StringIO(text[:1_000_000], newline=""), _LINES_TO_JUDGE_BY))
    delimiter = max(delimiters, key=lambda each: _rows_alike(sample, each))
    # Most programs that write tabs know nothing of quoting, so a quotation mark there may be mere text.
    is_quoted = delimiter != "\t" or '"' not in text or _quotes_pair_up(text)
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=delimiter,
        skipinitialspace=delimiter != "\t",
        strict=True,
        quoting=csv.QUOTE_MINIMAL if is_quoted else csv.QUOTE_NONE,
    )
    line = 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise UnreadableFile(
            f"{file.name}, line {line}: a quoted cell does not end where its quotation marks do. "
            'Inside quotation marks, write one as "".'
        ) from error


def _rows_alike(lines: list[str], delimiter: str) -> int:
    widths = Counter(len(cells) for cells in csv.reader(lines, delimiter=delimiter) if len(cells) > 1)
    return sum(widths.values()) if delimiter == "\t" else max(widths.values(), default=0)


def _quotes_pair_up(text: str) -> bool:
    try:
        rows = csv.reader(io.StringIO(text, newline=""), delimiter="\t", strict=True)
        return not any("\t" in cell for cells in rows for cell in cells)
    except csv.Error:
        return False


def sheets(file: File) -> Iterator[tuple[str, Iterator[Row]]]:
    """The name and rows of each sheet that is not hidden. A formula gives the value that was saved with it."""
    from openpyxl import load_workbook

    with file.open() as content:
        with _damage_told(file):
            for member in members(ZipFile(content)):
                member.open().close()  # It refuses one that unpacks to too much.
            workbook = load_workbook(content, read_only=True, data_only=True)
        yield from (
            (each.title, _sheet_rows(file, each)) for each in workbook.worksheets if each.sheet_state == "visible"
        )


def _sheet_rows(file: File, sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs declare them wrongly.
    with _damage_told(file):
        for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
            if "".join(cells := list(map(_shown, values))).strip():
                yield line, cells


@contextmanager
def _damage_told(file: File) -> Iterator[None]:
    try:
        yield
    except (BadZipFile, zlib.error, LookupError, OSError, ValueError, TypeError, SyntaxError) as error:
        raise UnreadableFile(f"{file.name} is no xlsx workbook, or a damaged one. Save it as xlsx or CSV.") from error


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value).removesuffix(" 00:00:00")
