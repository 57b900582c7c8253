"""What an engine makes of a strip."""

import math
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


def legibility(readings: Sequence[Reading]) -> float:
    """The confidence of a typical character. Clear print gets about 0.95, and an unknown script 0.5."""
    words = [word for reading in readings for word in reading.words]
    surprise = -sum(math.log(max(word.confidence, 1e-9)) for word in words)
    return math.exp(-surprise / sum(len(word.text) for word in words)) if words else 0
