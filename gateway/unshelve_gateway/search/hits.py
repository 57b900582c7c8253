"""A search: the index names the pages that may hold a hit, and each is then checked word by word."""

import time
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from sqlalchemy import Row, bindparam
from sqlalchemy import select as select_columns
from sqlmodel import Session, col, select

from unshelve.choices import Layer, Match
from unshelve.schemas.search import Hit, Hits
from unshelve_gateway.documents.tables import DocumentRow, PageRow
from unshelve_gateway.paging import read_cursor, write_cursor
from unshelve_gateway.projects.tables import ProjectRow
from unshelve_gateway.search.indexing import catch_up
from unshelve_gateway.search.postings import postings
from unshelve_gateway.search.query import Found, Query, Slot, parse
from unshelve_gateway.search.sheets import Sheet, sheet_for
from unshelve_gateway.search.tables import PAGE_BITS, EntryRow, SerialRow
from unshelve_gateway.search.terms import Clause, clauses
from unshelve_gateway.search.tokens import LINE_END_HYPHEN
from unshelve_gateway.search.vocabulary import vocabulary_of

_CONTEXT = 60
_SECONDS_A_REPLY = 2
_CANDIDATES_A_QUERY = 512
_PAGES = (
    select_columns(
        *map(col, (EntryRow.id, EntryRow.current, EntryRow.superseded, EntryRow.page_id)),
        *map(col, (PageRow.number, PageRow.label, PageRow.document_id, DocumentRow.name, DocumentRow.identifier)),
    )
    .select_from(EntryRow)
    .join(PageRow)
    .join(DocumentRow)
    .where(col(EntryRow.id).in_(bindparam("ids", expanding=True)))
    .order_by(col(EntryRow.id))
)


class Search(NamedTuple):
    text: str
    match: Match = Match.EXACT
    layer: Layer = Layer.STANDARDIZED
    """The highest layer to search. The highest of all searches the faithful text as well."""
    document_id: str | None = None


def search(db: Session, project: ProjectRow, wanted: Search, limit: int, cursor: str | None = None) -> Hits:
    """Hits in reading order. A reply that has taken long ends early, with a cursor."""
    first_id, first_start = read_cursor(cursor, int, int) if cursor else (0, 0)
    waiting, deadline = catch_up(db, project.id, wanted.document_id), time.monotonic() + _SECONDS_A_REPLY
    query = parse(wanted.text, wanted.match, project.writing, partial(vocabulary_of(project.id).near, db.connection()))
    if not query.phrases:
        return Hits(items=[], next=None, pages_waiting=waiting)
    lower = wanted.layer in (Layer.FIRST_PASS, Layer.CORRECTED)
    ids, hits = _ids(db, wanted.document_id, first_id), list[Hit]()
    for page in _candidates(db, clauses(project.id, query, superseded=lower), ids, limit + 1):
        sheet = sheet_for(wanted.layer, page.current, page.superseded if lower else None)
        for found, standardized in _found_on(sheet, query):
            if (page.id, found.start) < (first_id, first_start):
                continue
            if len(hits) == limit:
                return Hits(items=hits, next=write_cursor(page.id, found.start), pages_waiting=waiting)
            hits.append(_hit(page, sheet, found, standardized))
        if time.monotonic() > deadline:
            return Hits(items=hits, next=write_cursor(page.id + 1, 0), pages_waiting=waiting)
    return Hits(items=hits, next=None, pages_waiting=waiting)


def _ids(db: Session, document_id: str | None, first: int) -> range:
    if document_id is None:
        return range(first, 2**63 - 1)
    serial = db.exec(select(SerialRow.serial).where(SerialRow.document_id == document_id)).first()
    return range(max(first, serial << PAGE_BITS), (serial + 1) << PAGE_BITS) if serial else range(0)


def _candidates(db: Session, wanted: list[Clause], ids: range, expected: int) -> Iterator[Row[*tuple[Any, ...]]]:
    connection, count = db.connection(), min(4 * expected, _CANDIDATES_A_QUERY)
    while ids.start < ids.stop:
        found = postings(connection).matching(wanted, ids, count)
        for start in range(0, len(found), 16):
            yield from connection.execute(_PAGES, {"ids": found[start : start + 16]}).all()
        if len(found) < count:
            return
        ids, count = range(found[-1] + 1, ids.stop), _CANDIDATES_A_QUERY


def _found_on(sheet: Sheet, query: Query) -> list[tuple[Found, bool]]:
    """In order, none inside another, and each with whether only the standardized spelling fits."""
    each_phrase = [_places(sheet, query, phrase) for phrase in query.phrases]
    places = [place for own in each_phrase for place in own] if all(each_phrase) else []
    apart: list[tuple[Found, bool]] = []
    for place in sorted(places, key=lambda place: (place[0].start, -place[0].end)):
        if not apart or place[0].start >= apart[-1][0].end:
            apart.append(place)
    return apart


def _places(sheet: Sheet, query: Query, phrase: list[Slot]) -> list[tuple[Found, bool]]:
    faithful = list(query.find(phrase, sheet.tokens))
    standard = query.find(phrase, sheet.standard) if sheet.standard else []
    more = [new for new in standard if not any(new.start < old.end and old.start < new.end for old in faithful)]
    return [(found, False) for found in faithful] + [(found, True) for found in more]


def _hit(page: Row[*tuple[Any, ...]], sheet: Sheet, found: Found, standardized: bool) -> Hit:
    text, (start, end, joined) = sheet.text, found
    line, match = text.count("\n", 0, start), text[start:end]
    before, after = (
        text[max(start - _CONTEXT, 0) : start].replace("\n", " "),
        text[end : end + _CONTEXT].replace("\n", " "),
    )
    return Hit(
        document_id=page.document_id,
        document_name=page.name,
        identifier=page.identifier,
        page=page.number,
        page_id=page.page_id,
        page_label=page.label,
        line_id=sheet.line_ids[line],
        line=text.split("\n", line + 1)[line],
        start=start,
        layer=Layer.STANDARDIZED if standardized else sheet.layers[line],
        before=before.split(" ", 1)[-1] if start > _CONTEXT else before,
        match=(LINE_END_HYPHEN.sub("", match) if joined else match).replace("\n", " "),
        after=after.rsplit(" ", 1)[0] if end + _CONTEXT < len(text) else after,
        boxes=list(sheet.boxes(start, end)),
    )
