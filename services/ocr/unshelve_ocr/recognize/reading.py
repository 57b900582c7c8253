"""What an engine makes of a strip."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from unshelve_core.strips import Pixels


@dataclass(frozen=True)
class Span:
    """A word, between two of the strip's columns."""

    text: str
    start: float
    end: float
    confidence: float


@dataclass(frozen=True)
class Reading:
    words: list[Span]
    """In logical order."""
    confidence: float
    """The chance that the whole line is right."""

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)


class Engine(Protocol):
    name: str

    def read(self, strips: Sequence[Pixels]) -> list[Reading]: ...


def word_confidence(readings: Sequence[Reading]) -> float:
    """The mean confidence of the words, long ones counting more."""
    words = [word for reading in readings for word in reading.words]
    return sum(word.confidence * len(word.text) for word in words) / max(sum(len(word.text) for word in words), 1)
