"""Catalogue records as a spreadsheet: one row for each document, with its identifier and Dublin Core fields."""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from unshelve.schemas.documents import DUBLIN_CORE_ELEMENTS, Description
from unshelve_core.errors import InvalidInput, UnreadableFile

_FILE = "file"
_BETWEEN_VALUES = "|"
FORMULA = r"'*[=+\-@\t\r]"
"""How a cell starts that a spreadsheet would run. Such a cell is written with one more apostrophe before it."""


@dataclass(frozen=True)
class Records:
    by_file: dict[str, Description]
    unknown_columns: list[str]


def read_records(file: Path) -> Records:
    """The header is the first row that has a column `file`. Its other cells may be written as `dcterms:title`."""
    rows = _rows(file)
    header = [_column(cell) for cell in rows[0][1]]
    by_file: dict[str, Description] = {}
    for line, row in rows[1:]:
        cells = [re.sub(f"^'(?={FORMULA})", "", cell.strip()) for cell in row]
        if any(cells[len(header) :]):
            raise InvalidInput(
                f"{file}, line {line}: there are more cells than columns. Put text with commas in quotes."
            )
        name = unicodedata.normalize("NFC", dict(zip(header, cells, strict=False)).get(_FILE, "")).replace("\\", "/")
        if not name or name in by_file:
            raise InvalidInput(f"{file}, line {line}: {f'{name} has a row already' if name else 'it names no file'}.")
        by_file[name] = _description(zip(header, cells, strict=False), f"{file}, line {line}")
    known = {"", "engine", "exports", _FILE, *DUBLIN_CORE_ELEMENTS}
    return Records(by_file, [cell for cell, column in zip(rows[0][1], header, strict=True) if column not in known])


def _rows(file: Path) -> list[tuple[int, list[str]]]:
    """The rows that hold something, from the header on, each with its line."""
    try:
        text = file.read_bytes().decode("utf-8-sig")
        for delimiter in ",;\t":
            reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
            rows = [(reader.line_num, row) for row in reader if any(map(str.strip, row))]
            for start, (_, row) in enumerate(rows):
                if _FILE in map(_column, row) and len(row) > 1:
                    return rows[start:]
    except (UnicodeDecodeError, csv.Error) as error:
        raise UnreadableFile(f"{file} is not CSV in UTF-8. Save it as CSV UTF-8.") from error
    raise InvalidInput(f"{file} has no header with a column `file` and others such as `title`, in UTF-8.")


def _column(cell: str) -> str:
    name = re.sub(r"^(dc|dcterms)[:._]", "", cell.strip().lower())
    return _FILE if re.fullmatch(r"file[ _-]?name", name) else name


def _description(cells: Iterable[tuple[str, str]], place: str) -> Description:
    """The first identifier is the archive's own."""
    fields: defaultdict[str, list[str]] = defaultdict(list)
    for column, cell in cells:
        if column in DUBLIN_CORE_ELEMENTS:
            fields[column] += filter(None, map(str.strip, cell.split(_BETWEEN_VALUES)))
    identifier = fields["identifier"].pop(0) if fields["identifier"] else None
    try:
        return Description.model_validate(
            {"identifier": identifier, "dublin_core": {k: v for k, v in fields.items() if v}}
        )
    except ValidationError as error:
        fault = error.errors()[0]
        raise InvalidInput(f"{place}: {fault['loc'][:2][-1]} is too long, or holds a control character.") from error
