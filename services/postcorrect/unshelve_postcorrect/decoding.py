"""What every architecture gives the rest of the service: readings of short texts, as changes to their characters."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from unshelve_core.search.automaton import BOUNDARY, NO_AUTOMATON, Automaton, Ints, symbol_of, symbols_of
from unshelve_postcorrect.vocabulary import FIRST_CHARACTER, UNKNOWN, Vocabulary

_POSITIONS_A_BATCH = 2048
_LENGTH_STEP = 4
_LONGEST_SECOND = 200


class Search(NamedTuple):
    automaton: Automaton = NO_AUTOMATON
    weight: float = 0.0
    """λ"""
    width: int = 4


class Window(NamedTuple):
    """A line or a part of a long one, in NFD."""

    text: str
    second_source: str = ""

    def between(self, start: int, end: int) -> "Window":
        """A part of the text, with as much of the second source as a model reads, from about the same place."""
        middle = (start + min(end, len(self.text))) * len(self.second_source) // max(2 * len(self.text), 1)
        first = max(min(middle - _LONGEST_SECOND // 2, len(self.second_source) - _LONGEST_SECOND), 0)
        return Window(self.text[start:end], self.second_source[first : first + _LONGEST_SECOND])


class Change(NamedTuple):
    position: int
    """0 is the start of the text, and 1 its first character."""
    text: str
    """What stands in that character's place."""
    confidence: float


class Reading(NamedTuple):
    changes: list[Change]
    score: float
    """A log probability."""


class Decoder(ABC):
    @abstractmethod
    def decode_batch(self, windows: Sequence[Window], search: Search, count: int) -> list[list[Reading]]:
        """As `decode`, for windows of one padded length."""

    def decode(self, windows: Sequence[Window], search: Search, count: int) -> list[list[Reading]]:
        """From one to `count` readings of each window, best first. They do not depend on the other windows."""
        readings: dict[int, list[Reading]] = {}
        for batch in _batches(windows):
            decoded = self.decode_batch([windows[index] for index in batch], search, count)
            readings.update(zip(batch, decoded, strict=True))
        return [readings[index] for index in range(len(windows))]


def padded_length(text: str) -> int:
    """A recurrent network sees the padding, so how much a text gets must not depend on its batch."""
    return -(-(len(text) + 2) // _LENGTH_STEP) * _LENGTH_STEP


def _batches(windows: Sequence[Window]) -> Iterator[list[int]]:
    """The indexes of windows that can go through a network together."""
    groups: dict[tuple[int, int], list[int]] = defaultdict(list)
    for index, window in enumerate(windows):
        groups[padded_length(window.text), padded_length(window.second_source)].append(index)
    for (length, _), indexes in groups.items():
        size = max(_POSITIONS_A_BATCH // length, 1)
        yield from (indexes[start : start + size] for start in range(0, len(indexes), size))


def symbol_table(vocabulary: Vocabulary) -> Ints:
    """The automaton's symbol for each id. An unknown character is a letter that no word has."""
    reserved = np.full(FIRST_CHARACTER, BOUNDARY, np.int32)
    reserved[UNKNOWN] = symbol_of("\U0010fffd")
    return np.concatenate([reserved, symbols_of(vocabulary.characters)])
