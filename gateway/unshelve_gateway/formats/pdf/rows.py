"""A page's lines as rows of words on the upright PDF page."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from unshelve.schemas.documents import PageText
from unshelve_core.page import Box, Layout, Line, LineText
from unshelve_core.text import is_right_to_left
from unshelve_gateway.documents.word_boxes import with_single_words

_TYPE_IN_ITS_BOX = 0.9
_LEAST_GUTTER = 1.6
_MOST_SQUEEZE = 0.8
_LEADING = 1.35
"""Poppler takes rows for one block up to 1.5 sizes apart. The smaller the type, the surer it is to see a gutter."""


class Span(NamedTuple):
    """In points from the top left corner."""

    left: float
    top: float
    right: float
    bottom: float


@dataclass(frozen=True)
class Row:
    text: str
    boxes: list[Span]
    """One for each word, from left to right."""

    @property
    def middle(self) -> float:
        return median((box.top + box.bottom) / 2 for box in self.boxes)

    @property
    def height(self) -> float:
        return median(box.bottom - box.top for box in self.boxes)

    def goes_on_in(self, other: "Row", from_the_right: bool) -> bool:
        left, right = (other, self) if from_the_right else (self, other)
        level = abs(self.middle - other.middle) < min(self.height, other.height) / 2
        return level and left.boxes[-1].left < right.boxes[0].left


def upright_size(layout: Layout) -> tuple[int, int]:
    return (layout.height, layout.width) if layout.turn in (90, 270) else (layout.width, layout.height)


def rows_of(page: PageText, size: tuple[float, float]) -> list[Row]:
    """Lines that follow each other on one level are one row, since a reader might put them in any order."""
    rows: list[Row] = []
    from_the_right = is_right_to_left(page.text)
    for row in _lines(page, size):
        if rows and rows[-1].goes_on_in(row, from_the_right):
            rows[-1] = Row(f"{rows[-1].text} {row.text}", sorted(rows[-1].boxes + row.boxes))
        else:
            rows.append(row)
    return rows


def font_sizes(rows: Sequence[Row]) -> list[float]:
    """Rows of much the same height share one size, by which readers tell that they are one block."""
    heights, middles = [max(row.height, 1) for row in rows], [row.middle for row in rows]
    usual = median(heights)
    steps = [lower - upper for upper, lower in pairwise(middles) if lower - upper > usual / 3]
    share = min(_TYPE_IN_ITS_BOX, median(steps) / _LEADING / usual) if steps else _TYPE_IN_ITS_BOX
    return [share * (usual if 0.6 < height / usual < 1.5 else height) for height in heights]


def with_gutters(rows: Sequence[Row], sizes: Sequence[float]) -> Iterator[Row]:
    """A row that nearly touches the next column is squeezed a little, or Poppler would read across the two."""
    starts = [(row.boxes[0].left, row.middle) for row in rows]
    for row, size, (left, middle) in zip(rows, sizes, starts, strict=True):
        right, gutter = row.boxes[-1].right, _LEAST_GUTTER * size
        beside = (start for start, level in starts if abs(level - middle) < 2 * size and start > right - gutter)
        share = (min(beside, default=math.inf) - gutter - left) / max(right - left, 1)
        if _MOST_SQUEEZE < share < 1:
            ends = ((left + share * (box.left - left), left + share * (box.right - left)) for box in row.boxes)
            row = Row(row.text, [Span(a, box.top, b, box.bottom) for (a, b), box in zip(ends, row.boxes, strict=True)])
        yield row


def _lines(page: PageText, size: tuple[float, float]) -> Iterator[Row]:
    if layout := page.layout:
        filled = (pair for pair in zip(layout.lines, page.lines, strict=True) if pair[1].text)
        yield from (Row(text.text, _word_boxes(line, text, layout, size)) for line, text in filled)


def _word_boxes(line: Line, text: LineText, layout: Layout, size: tuple[float, float]) -> list[Span]:
    words = with_single_words(text, layout.turn).words
    across, down = (points / pixels for points, pixels in zip(size, upright_size(layout), strict=True))
    upright = [_upright(box, layout) for box in [word.box for word in words] or [line.box] * len(text.text.split(" "))]
    return sorted(Span(box.left * across, box.top * down, box.right * across, box.bottom * down) for box in upright)


def _upright(box: Box, layout: Layout) -> Box:
    width, height = layout.width, layout.height
    for _ in range(layout.turn // 90):
        box, width, height = Box(height - box.bottom, box.left, height - box.top, box.right), height, width
    return box
