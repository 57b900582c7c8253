"""The table `search_terms`: FTS5 on SQLite, and a GIN index on PostgreSQL. All else in search is the same on both."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol

from sqlalchemy import Connection, text

from unshelve_gateway.search.terms import Clause

_MOST_BYTES_A_VECTOR = 1_000_000
_INDEXING_LOCK = 0x5EA2C4


class Postings(Protocol):
    def take_turn(self) -> None:
        """Wait until no other gateway is indexing, and keep it so until the transaction ends."""

    def add(self, terms: Mapping[int, Iterable[str]]) -> None:
        """By the id of their entry, with which they go."""

    def matching(self, clauses: Sequence[Clause], ids: range, count: int) -> Sequence[int]:
        """The lowest `count` of these ids whose terms fulfil every clause."""


class _Fts5:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def take_turn(self) -> None:
        """One gateway has the file to itself."""

    def add(self, terms: Mapping[int, Iterable[str]]) -> None:
        rows = [(entry, " ".join(terms[entry])) for entry in sorted(terms)]  # Out of order, each row is a flush.
        self._connection.exec_driver_sql("INSERT INTO search_terms (rowid, terms) VALUES (?, ?)", rows)

    def matching(self, clauses: Sequence[Clause], ids: range, count: int) -> Sequence[int]:
        query = "SELECT rowid FROM search_terms(?) WHERE rowid >= ? AND rowid < ? ORDER BY rowid LIMIT ?"
        values = _expression(clauses, '"{}"', '"{}"*', " OR ", " AND "), ids.start, ids.stop, count
        return self._connection.exec_driver_sql(query, values).scalars().all()


class _Gin:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def take_turn(self) -> None:
        self._connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_INDEXING_LOCK})")

    def add(self, terms: Mapping[int, Iterable[str]]) -> None:
        rows = [{"id": entry, "terms": _within_limit(own)} for entry, own in terms.items()]
        statement = "INSERT INTO search_terms VALUES (:id, array_to_tsvector(string_to_array(:terms, ' ')))"
        self._connection.execute(text(statement), rows)
        # New terms wait in a list that every search would have to read through.
        self._connection.exec_driver_sql("SELECT gin_clean_pending_list('ix_search_terms')")

    def matching(self, clauses: Sequence[Clause], ids: range, count: int) -> Sequence[int]:
        # The planner cannot know how rare a term is, and would check page after page in the hope of early hits.
        self._connection.exec_driver_sql("SET LOCAL enable_seqscan = off")
        query = """SELECT id FROM search_terms WHERE terms @@ ANY(CAST(:wanted AS tsquery[]))
            AND id + 0 >= :first AND id + 0 < :after ORDER BY id + 0 LIMIT :count"""
        wanted = [_expression(each, "'{}'", "'{}':*", " | ", " & ") for each in _alternatives(clauses)]
        values = {"wanted": wanted, "first": ids.start, "after": ids.stop, "count": count}
        return self._connection.execute(text(query), values).scalars().all()


def _alternatives(clauses: Sequence[Clause]) -> list[Sequence[Clause]]:
    """GIN looks at every term of a query for each page, so one word's many spellings are asked for one by one."""
    *others, largest = sorted(clauses, key=len)
    return [[{term}, *others] for term in largest] if sum(map(len, others)) == 1 else [clauses]


def _within_limit(terms: Iterable[str]) -> str:
    """PostgreSQL refuses a longer vector, which takes a page of some 40,000 different words."""
    return " ".join(terms).encode()[:_MOST_BYTES_A_VECTOR].decode(errors="ignore").rstrip(" ")


def _expression(clauses: Sequence[Clause], whole: str, prefix: str, either: str, both: str) -> str:
    def written(term: str) -> str:
        return prefix.format(term[:-1]) if term.endswith("*") else whole.format(term)

    return both.join(f"({either.join(map(written, clause))})" for clause in clauses)


def postings(connection: Connection) -> Postings:
    return _Fts5(connection) if connection.dialect.name == "sqlite" else _Gin(connection)
