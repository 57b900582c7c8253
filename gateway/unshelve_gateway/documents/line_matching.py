"""Finding the lines of a page that typed lines belong to."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Indel

from unshelve_core.text import nfd

_WEIGHT_OF_PLACE = 0.1


@dataclass(frozen=True)
class Typed:
    text: str
    read_as: str = ""
    """What the machine made of it on another scan. A new reading is often more like that than like the truth."""
    place: float = 0.5
    """How far through the page it stands, from 0 to 1."""
    line: int | None = None
    """Its line on that other scan, from 0."""


def match(typed: Sequence[Typed], lines: Sequence[str], least_likeness: float) -> dict[int, int]:
    """For each typed line that fits one, its line. The surest pairs go first, and of equal lines the nearest."""
    scored = [
        (likeness - _WEIGHT_OF_PLACE * abs(each.place - (at + 0.5) / len(lines)), own, at)
        for own, each in enumerate(typed)
        for at, line in enumerate(lines)
        if (likeness := _likeness(line, (each.text, each.read_as))) >= least_likeness
    ]
    pairs: dict[int, int] = {}
    for _, own, at in sorted(scored, reverse=True):
        if own not in pairs and at not in pairs.values():
            pairs[own] = at
    return pairs


def _likeness(line: str, texts: Iterable[str]) -> float:
    whole = (text for text in texts if text and _is_as_long(text, line))
    return max((Indel.normalized_similarity(nfd(line), nfd(text)) for text in whole), default=0)


def _is_as_long(text: str, line: str) -> bool:
    """A line that was cut in two, or joined to another, must not get the whole text."""
    return abs(len(text) - len(line)) <= 2 + 0.2 * max(len(text), len(line))
