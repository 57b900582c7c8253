"""A dictionary's tables. All of the service's SQL is here."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from unshelve_core.errors import NotFound
from unshelve_core.messages.entries import Entry
from unshelve_core.messages.orthography import Orthography
from unshelve_core.text import writing_of
from unshelve_lexicon.dictionary.terms import FORM, GLOSS, GLOSS_WORD, terms

_SCHEMA = """
PRAGMA journal_mode = WAL;
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    fingerprint BLOB NOT NULL UNIQUE,  -- of the entry as it came in
    edited BLOB,                       -- of the entry as it is now, if that differs
    origin TEXT NOT NULL,              -- the file's name, or the document's id
    sort_key TEXT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS entries_in_order ON entries (sort_key);
CREATE INDEX IF NOT EXISTS entries_by_origin ON entries (origin);
CREATE INDEX IF NOT EXISTS edited_entries ON entries (edited) WHERE edited IS NOT NULL;
CREATE TABLE IF NOT EXISTS terms (
    kind INTEGER, term TEXT, entry INTEGER, PRIMARY KEY (kind, term, entry)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS state (orthography TEXT NOT NULL);
INSERT INTO state SELECT '{}' WHERE NOT EXISTS (SELECT * FROM state);
COMMIT;
"""
_SECONDS_TO_WAIT = 600
_WRITING_CACHE_KIB, _READING_CACHE_KIB = 512_000, 2000
_TERMS_A_BATCH = 10_000
_LAST = chr(0x10FFFF)
_NOT_CONTENT = {"id", "source"}
_TermRow = tuple[int, str, int | None]


class Tables:
    """One connection, for one thread at a time. The terms and sort keys are those of `writing`."""

    def __init__(self, file: Path) -> None:
        self._db = sqlite3.connect(file, timeout=_SECONDS_TO_WAIT, isolation_level=None, check_same_thread=False)
        self._db.execute(f"PRAGMA mmap_size = {2**30}")
        if not self._db.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
            self._db.executescript(_SCHEMA)
        self._waiting: list[_TermRow] = []
        self.writing = writing_of(self.orthography())

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self._db.execute("BEGIN IMMEDIATE")
        self._db.execute(f"PRAGMA cache_size = -{_WRITING_CACHE_KIB}")
        try:
            with self._db:
                self.writing = writing_of(self.orthography())
                yield
                self._write_terms()
        finally:
            self._waiting = []
            self._db.execute(f"PRAGMA cache_size = -{_READING_CACHE_KIB}")

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """All that is read in it is of one moment."""
        self._db.execute("BEGIN")
        with self._db:
            yield

    def undo(self) -> None:
        """End the transaction, and keep nothing of it."""
        self._waiting = []
        self._db.rollback()

    def orthography(self) -> Orthography:
        return Orthography.model_validate_json(self._db.execute("SELECT orthography FROM state").fetchone()[0])

    def reindex(self, orthography: Orthography) -> None:
        self._db.execute("UPDATE state SET orthography = ?", [orthography.model_dump_json()])
        self.writing = writing_of(orthography)
        self._db.execute("DELETE FROM terms")
        for entry in self._entries("ORDER BY id"):
            sort_key = self.writing.sort_key(entry.headword)
            self._db.execute("UPDATE entries SET sort_key = ? WHERE id = ?", (sort_key, entry.id))
            self._index(entry, entry.id)

    def add(self, entry: Entry, content: str, fingerprint: bytes, origin: str) -> int | None:
        """Its id, or None where that fingerprint has come in before. `content` is `content_of(entry)`."""
        cursor = self._db.execute(
            "INSERT INTO entries VALUES (NULL, ?, NULL, ?, ?, ?) ON CONFLICT DO NOTHING",
            (fingerprint, origin, self.writing.sort_key(entry.headword), _body(entry, content)),
        )
        if not cursor.rowcount:
            return None
        self._index(entry, cursor.lastrowid)
        return cursor.lastrowid

    def replace(self, old: Entry, new: Entry, fingerprint: bytes) -> None:
        self._unindex(old)
        self._db.execute(
            "UPDATE entries SET edited = ?, sort_key = ?, body = ? WHERE id = ?",
            (fingerprint, self.writing.sort_key(new.headword), _body(new, content_of(new)), old.id),
        )
        self._index(new, old.id)

    def remove(self, entry: Entry) -> None:
        self._unindex(entry)
        self._db.execute("DELETE FROM entries WHERE id = ?", [entry.id])

    def get(self, entry_id: int) -> Entry:
        with suppress(StopIteration):
            return next(self._entries("WHERE id = ?", entry_id))
        raise NotFound(f"The dictionary has no entry {entry_id}.")

    def in_order(self, after: tuple[str, int] | None = None, limit: int = -1) -> Iterator[Entry]:
        start = (self.writing.sort_key(after[0]), after[1]) if after else ("", 0)
        return self._entries("WHERE (sort_key, id) > (?, ?) ORDER BY sort_key, id LIMIT ?", *start, limit)

    def edited(self) -> set[bytes]:
        return {row[0] for row in self._db.execute("SELECT edited FROM entries WHERE edited IS NOT NULL")}

    def from_origin(self, origin: str) -> list[tuple[int, bytes, bool]]:
        """The id and fingerprint of each of its entries, and whether that was edited."""
        query = "SELECT id, fingerprint, edited IS NOT NULL FROM entries WHERE origin = ?"
        return self._db.execute(query, [origin]).fetchall()

    def origins(self) -> dict[str, int]:
        return dict(self._db.execute("SELECT origin, count(*) FROM entries GROUP BY origin"))

    def under(self, kind: int, term: str, limit: int = -1) -> list[int]:
        query = "SELECT entry FROM terms WHERE kind = ? AND term = ? LIMIT ?"
        return [row[0] for row in self._db.execute(query, (kind, term, limit))]

    def starting_with(self, prefix: str) -> Iterator[tuple[str, int]]:
        query = "SELECT term, entry FROM terms WHERE kind = ? AND term >= ? AND term < ? ORDER BY term"
        return self._db.execute(query, (FORM, prefix, prefix + _LAST))

    def with_gloss_words(self, words: Sequence[str]) -> Iterator[int]:
        """The entries that have all of the words, found from the first."""
        has = (
            f" AND EXISTS (SELECT * FROM terms WHERE kind IN ({GLOSS}, {GLOSS_WORD}) AND term = ? AND entry = a.entry)"
        )
        query = f"SELECT entry FROM terms AS a WHERE kind = {GLOSS_WORD} AND term = ?" + has * (len(words) - 1)
        return (row[0] for row in self._db.execute(query, words))

    def form_keys(self) -> list[str]:
        """In code point order."""
        query = "SELECT DISTINCT term FROM terms WHERE kind = ? ORDER BY term"
        return [row[0] for row in self._db.execute(query, [FORM])]

    def _entries(self, clauses: str, *values: object) -> Iterator[Entry]:
        for entry_id, body in self._db.execute(f"SELECT id, body FROM entries {clauses}", values):
            yield Entry.model_validate_json(f'{{"id":{entry_id},{body[1:]}')

    def _index(self, entry: Entry, entry_id: int | None) -> None:
        """The terms are written in batches, and at the latest as the transaction ends."""
        self._waiting += self._term_rows(entry, entry_id)
        if len(self._waiting) >= _TERMS_A_BATCH:
            self._write_terms()

    def _write_terms(self) -> None:
        self._db.executemany("INSERT INTO terms VALUES (?, ?, ?)", self._waiting)
        self._waiting = []

    def _unindex(self, entry: Entry) -> None:
        self._write_terms()
        query = "DELETE FROM terms WHERE kind = ? AND term = ? AND entry = ?"
        self._db.executemany(query, self._term_rows(entry, entry.id))

    def _term_rows(self, entry: Entry, entry_id: int | None) -> list[_TermRow]:
        return [(kind, term, entry_id) for kind, term in terms(entry, self.writing)]


def content_of(entry: Entry) -> str:
    """JSON that is equal for entries that say the same, wherever they came from."""
    return entry.model_dump_json(exclude=_NOT_CONTENT, exclude_defaults=True)


def _body(entry: Entry, content: str) -> str:
    return f'{content[:-1]},"source":{entry.source.model_dump_json(exclude_defaults=True)}}}'
