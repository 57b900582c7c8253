"""The characters that a model reads, and the edits that it can make."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from unshelve_core.page import Frozen

PADDING, UNKNOWN, START, END = range(4)
FIRST_CHARACTER = 4


class Label(NamedTuple):
    """What becomes of one character: it is kept or not, and then `text` is written."""

    keeps: bool
    text: str

    @classmethod
    def of(cls, character: str, piece: str) -> "Label":
        keeps = piece.startswith(character)
        return cls(keeps, piece[len(character) :] if keeps else piece)

    def apply(self, character: str) -> str:
        return character + self.text if self.keeps else self.text


KEEP = Label(keeps=True, text="")


class Languages(Frozen):
    """What tells the book's own words from those that a corrector leaves alone."""

    own_words: dict[str, int]
    """How often the engine wrote each word."""
    foreign: list[str]
    keeps_unlisted: bool
    """Whether a word that no list has is kept among foreign ones. Not so where the engine misreads those too."""


class Vocabulary(Frozen):
    """Characters are NFD code points."""

    characters: str
    seen: str
    """Those of the real pairs. Any other passes through a corrector unchanged."""
    false_digits: str
    """Digits that the engine writes for something else, and the truth never has."""
    languages: Languages
    labels: list[Label]
    """`KEEP` is the first."""

    @property
    def size(self) -> int:
        return FIRST_CHARACTER + len(self.characters)

    @cached_property
    def ids(self) -> dict[str, int]:
        return {character: index for index, character in enumerate(self.characters, FIRST_CHARACTER)}

    def encode(self, texts: Sequence[str], length: int = 0) -> NDArray[np.int64]:
        """[texts, positions]: each text between `START` and `END`, padded to at least `length` positions."""
        rows = np.full((len(texts), max(length, max(map(len, texts)) + 2)), PADDING, np.int64)
        id_of = self.ids.get
        for row, text in zip(rows, texts, strict=True):
            row[: len(text) + 2] = [START, *[id_of(character, UNKNOWN) for character in text], END]
        return rows
