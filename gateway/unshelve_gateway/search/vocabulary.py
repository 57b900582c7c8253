"""The words of a project that lie within an OCR error or two of a given one."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein
from sqlalchemy import Connection
from sqlmodel import col, insert, select

from unshelve_gateway.search.tables import WordRow

_LONGEST = 60
_LETTERS_FOR_AN_EDIT = (3, 8)
"""A word of three letters may differ by one edit, and one of eight by two."""
_LOOK_ALIKES = [("rn", "m"), ("in", "m"), ("cl", "d"), ("vv", "w"), ("ii", "u"), ("ri", "n"), ("li", "h")]
_MOST_NEAR = 200
_WORDS_A_QUERY = 10_000


def add_words(connection: Connection, project_id: str, words: Iterable[str]) -> None:
    wanted = sorted(word for word in words if 1 < len(word) <= _LONGEST)
    known = select(WordRow.word).where(WordRow.project_id == project_id)
    for start in range(0, len(wanted), _WORDS_A_QUERY):
        part = wanted[start : start + _WORDS_A_QUERY]
        if new := set(part).difference(connection.scalars(known.where(col(WordRow.word).in_(part))).all()):
            connection.execute(insert(WordRow), [{"project_id": project_id, "word": word} for word in sorted(new)])


class Vocabulary:
    """A copy in memory, which catches up with the table. Words are only ever added to that, by one writer at a time."""

    def __init__(self, project_id: str) -> None:
        self._project_id = project_id
        self._lock = threading.Lock()
        self._last_id = 0
        self._words = np.empty(0, object)
        self._lengths = np.empty(0, np.int8)
        self._letter_sets = np.empty(0, np.uint64)

    def near(self, connection: Connection, word: str) -> set[str]:
        edits = sum(len(word) >= letters for letters in _LETTERS_FOR_AN_EDIT)
        if not edits or len(word) > _LONGEST or word.isdecimal():
            return set()
        with self._lock:
            self._catch_up(connection)
            # An edit changes the length by one at most, and the set of letters by two.
            close = np.bitwise_count(self._letter_sets ^ _letter_sets([word])) <= 2 * edits
            candidates = self._words[close & (np.abs(self._lengths - len(word)) <= edits)].tolist()
        found = process.extract(word, candidates, scorer=Levenshtein.distance, score_cutoff=edits, limit=_MOST_NEAR)
        return {*(near for near, _, _ in found), *_misreadings(word)}

    def _catch_up(self, connection: Connection) -> None:
        new = select(WordRow.id, WordRow.word).where(WordRow.project_id == self._project_id)
        if rows := connection.execute(new.where(col(WordRow.id) > self._last_id)).all():
            ids, words = zip(*rows, strict=True)
            self._last_id = max(ids)
            self._words = np.concatenate([self._words, np.array(words, object)])
            self._lengths = np.concatenate([self._lengths, np.fromiter(map(len, words), np.int8)])
            self._letter_sets = np.concatenate([self._letter_sets, _letter_sets(words)])


vocabulary_of = lru_cache(maxsize=8)(Vocabulary)


def _letter_sets(words: Sequence[str]) -> NDArray[np.uint64]:
    """For each word, one of 64 bits for each of its letters."""
    letters = np.frombuffer("".join(words).encode("utf-32-le"), np.uint32)
    lengths = np.fromiter(map(len, words), np.int64)
    return np.bitwise_or.reduceat(np.uint64(1) << (letters % 64).astype(np.uint64), np.cumsum(lengths) - lengths)


def _misreadings(word: str) -> Iterator[str]:
    """Reading two letters as one, or one as two, is one error, though it takes two edits."""
    for pair in _LOOK_ALIKES:
        for printed, read in (pair, pair[::-1]):
            places = (place for place in range(len(word)) if word.startswith(printed, place))
            yield from (word[:place] + read + word[place + len(printed) :] for place in places)
