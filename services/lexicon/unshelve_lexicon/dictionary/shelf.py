"""The dictionaries that are open: one SQLite file each, so that a long import holds up no other project."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from unshelve_core.messages.orthography import Orthography
from unshelve_lexicon.dictionary.tables import Tables

if TYPE_CHECKING:
    from unshelve_lexicon.fuzzy.trie import Trie

_MOST_OPEN = 64
_MOST_RECENT_KEYS = 2000


class Dictionary:
    def __init__(self, file: Path) -> None:
        self._file = file
        self._idle = [Tables(file)]
        self._writing = self._idle[0].writing
        self._lock = threading.Lock()
        self._tries: list[Trie] = []
        self._recent: set[str] = set()

    @contextmanager
    def tables(self, orthography: Orthography | None = None) -> Iterator[Tables]:
        """A connection. With an orthography, the index is first brought in line with it."""
        try:
            tables = self._idle.pop()
        except IndexError:
            tables = Tables(self._file)
        try:
            if orthography is not None and orthography != self._writing.orthography:
                self._reindex(tables, orthography)
            tables.writing = self._writing
            yield tables
        finally:
            self._idle.append(tables)

    def tries(self, tables: Tables) -> "list[Trie]":
        """The keys of all forms: most in one trie, and those of recent edits in another. Some may be stale."""
        from unshelve_lexicon.fuzzy.trie import Trie  # numba takes half a second to import.

        with self._lock:
            if not self._tries:
                self._tries, self._recent = [Trie(tables.form_keys())], set()
            if self._recent and len(self._tries) == 1:
                self._tries = [*self._tries, Trie(sorted(self._recent))]
            return self._tries

    def gained(self, keys: Iterable[str] | None = None) -> None:
        """Call it after a commit that added forms, with their keys if they are few."""
        with self._lock:
            self._recent.update(keys or ())
            self._tries = self._tries[:1] if keys is not None and len(self._recent) < _MOST_RECENT_KEYS else []

    def _reindex(self, tables: Tables, orthography: Orthography) -> None:
        with tables.transaction():
            if tables.writing.orthography != orthography:
                tables.reindex(orthography)
        self._writing = tables.writing
        self.gained()


class Shelf:
    def __init__(self, home: Path) -> None:
        self._folder = home / "dictionaries"
        self._open: dict[str, Dictionary] = {}
        self._lock = threading.Lock()

    def __getitem__(self, dictionary_id: str) -> Dictionary:
        """A dictionary that has not been used yet is empty."""
        with self._lock:
            dictionary = self._open.pop(dictionary_id, None)
            if dictionary is None:
                self._folder.mkdir(parents=True, exist_ok=True)
                dictionary = Dictionary(self._folder / f"{dictionary_id}.db")
            if len(self._open) >= _MOST_OPEN:
                del self._open[next(iter(self._open))]
            self._open[dictionary_id] = dictionary
            return dictionary
