"""Two columns of a user's table: rules, or examples of old and standard spelling."""

import re
from collections.abc import Iterator

from unshelve_core.errors import InvalidInput, UnreadableFile
from unshelve_core.messages.standardizing import PairTable
from unshelve_core.text import lower, tidy
from unshelve_lexicon.formats.files import File
from unshelve_lexicon.formats.rows import WORKBOOKS, Row, sheets, text_rows

_OLD, _NEW = "in|input|from|old|source|historical", "out|output|to|new|target|standard|modern"
_HEADING = re.compile(rf"(?:{_OLD}|{_NEW})\b.*|.{{13,}}")
_ESCAPE = re.compile(r"\\u(?![dD][89a-fA-F])([0-9a-fA-F]{4})")
_MOST_NAMED = 10


def read_pairs(file: File, columns: tuple[str, str] | None) -> PairTable:
    r"""A cell may spell a character as `\u0331`. A row with no delimiter is parted at its first space."""
    rows = [
        (line, [tidy(_ESCAPE.sub(lambda at: chr(int(at[1], 16)), cell)) for cell in cells])
        for line, cells in _rows(file)
    ]
    if sum(len(cells) > 1 for _, cells in rows) <= len(rows) / 2:
        rows = [(line, text.split(None, 1)) for line, text in ((line, ",".join(cells)) for line, cells in rows)]
    (old, new), header, notes = _layout(file.name, rows, columns)
    rows = rows[header + 1 :]
    pairs = [(cells[old], cells[new]) for _, cells in rows if len(cells) > max(old, new) and cells[old]]
    if faulty := [str(line) for line, cells in rows if len(cells) <= max(old, new) or not cells[old]]:
        notes.append(f"{len(faulty):,} rows hold no pair, and were left out: line {', '.join(faulty[:_MOST_NAMED])}.")
    if not pairs:
        raise UnreadableFile(f"{file.name} holds no row with an old spelling and a standard one.")
    return PairTable(pairs=pairs, notes=notes)


def _rows(file: File) -> Iterator[Row]:
    if file.suffix not in WORKBOOKS:
        return text_rows(file)
    return next((iter(own) for _, rows in sheets(file) if (own := list(rows))), iter(()))


def _layout(name: str, rows: list[Row], columns: tuple[str, str] | None) -> tuple[list[int], int, list[str]]:
    """The places of the two columns, that of the header or -1, and what to tell the user."""
    top = next((place for place, (_, cells) in enumerate(rows[:10]) if len(list(filter(None, cells))) > 1), 0)
    line, first = rows[top] if rows else (0, [])
    titles, places = [lower(cell) for cell in first], list[int]()
    for column in columns or ("1", "2"):
        if not (column.isdecimal() and int(column)) and lower(tidy(column)) not in titles:
            raise InvalidInput(f"{name} has no column {column}. Its line {line} holds: {', '.join(first)}.")
        places.append(int(column) - 1 if column.isdecimal() else titles.index(lower(tidy(column))))
    is_named = any(not column.isdecimal() for column in columns or ())
    chosen = [titles[place] for place in places if place < len(titles)]
    if is_named or (len(set(chosen)) == 2 and all(map(_HEADING.fullmatch, chosen))):
        places = places[::-1] if not columns and re.match(rf"(?:{_NEW})\b", chosen[0]) else places
        return places, top, [f"Line {line} is the header: {first[places[0]]} becomes {first[places[1]]}."]
    return places, -1, []
