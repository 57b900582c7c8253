"""Long lines go through a model in overlapping windows. Each character is decided in exactly one of them."""

from collections.abc import Sequence
from typing import NamedTuple

from unshelve_postcorrect.decoding import Reading, Window

LONGEST_WINDOW = 120
_MARGIN = 12
_STRIDE = LONGEST_WINDOW - 2 * _MARGIN


class Part(NamedTuple):
    window: Window
    offset: int
    """The number of the line's characters before the window."""
    decides: range
    """Positions in the line."""


def split(line: Window) -> list[Part]:
    length = len(line.text)
    if length <= LONGEST_WINDOW:
        return [Part(line.between(0, length), 0, range(length + 1))] if length else []
    parts = []
    for start in range(0, length, _STRIDE):
        offset = max(start - _MARGIN, 0)
        window = line.between(offset, start + _STRIDE + _MARGIN)
        parts.append(Part(window, offset, range(start + 1 if start else 0, start + _STRIDE + 1)))
    return parts


def join(parts: Sequence[Part], readings: Sequence[list[Reading]], count: int) -> list[Reading]:
    """The line's best reading, and then the best of those that differ from it in one window."""
    if len(parts) == 1:
        return readings[0]
    best = [window[0] for window in readings]
    others = [(place, other) for place, window in enumerate(readings) for other in window[1:]]
    others.sort(key=lambda other: best[other[0]].score - other[1].score)
    choices = [best, *([*best[:place], other, *best[place + 1 :]] for place, other in others[: count - 1])]
    return [_concatenate(parts, choice) for choice in choices]


def _concatenate(parts: Sequence[Part], readings: Sequence[Reading]) -> Reading:
    changes = [
        change._replace(position=part.offset + change.position)
        for part, reading in zip(parts, readings, strict=True)
        for change in reading.changes
        if part.offset + change.position in part.decides
    ]
    return Reading(changes, sum(reading.score for reading in readings))
