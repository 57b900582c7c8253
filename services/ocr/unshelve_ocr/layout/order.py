"""Fragments to regions and lines in reading order: column by column, and row by row in a column."""

from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from unshelve_ocr.layout.fragments import Fragment, typical_height

Row = list[Fragment]
"""Whole lines that stand side by side, from left to right."""


@dataclass(frozen=True)
class Block:
    """Either rows of text, or smaller blocks that stand one under another or side by side."""

    rows: tuple[Row, ...] = ()
    parts: tuple["Block", ...] = ()
    side_by_side: bool = False

    def regions(self, right_to_left: bool) -> list[list[Fragment]]:
        step = -1 if right_to_left else 1
        if self.rows:
            return [[line for row in self.rows for line in row[::step]]]
        parts = self.parts[::step] if self.side_by_side else self.parts
        return [region for part in parts for region in part.regions(right_to_left)]


@dataclass(frozen=True)
class _Placed:
    """A fragment with the page's skew taken out."""

    fragment: Fragment
    left: float
    right: float
    y: float


def arrange(fragments: list[Fragment]) -> Block:
    if not fragments:
        return Block()
    chords = np.array([fragment.points[-1] - fragment.points[0] for fragment in fragments])
    slope = float(np.quantile(chords[:, 1] / chords[:, 0], 0.5, weights=chords[:, 0] ** 2, method="inverted_cdf"))
    placed = []
    for fragment in fragments:
        x, y = fragment.points.mean(axis=0)
        placed.append(_Placed(fragment, fragment.left + slope * y, fragment.right + slope * y, y - slope * x))
    return _block(sorted(placed, key=lambda item: item.y), typical_height(fragments), slope)


def _block(items: list[_Placed], height: float, slope: float) -> Block:
    """`items` go from top to bottom."""
    gutter = _longest_gutter(items, height)
    if gutter is None:
        return Block(rows=_rows(items, slope))
    x, first, end = gutter
    sides = ([item for item in items[first:end] if (item.left > x) == right] for right in (False, True))
    columns = Block(parts=tuple(_block(side, height, slope) for side in sides), side_by_side=True)
    return Block(parts=(_block(items[:first], height, slope), columns, _block(items[end:], height, slope)))


def _longest_gutter(items: list[_Placed], height: float) -> tuple[float, int, int] | None:
    """A position that no line crosses, and the range of items that stand in columns on its two sides."""
    if len(items) < 4:
        return None
    lefts, rights, ys = np.array([(item.left, item.right, item.y) for item in items]).T
    body = _after_running_head(ys, height)
    best, best_score = None, (0, 0)
    for x in np.unique(lefts[lefts > lefts.min() + 2 * height].round()) - 1.5:
        # An item level with a crossing line belongs to that line's row.
        crossing = ys[(lefts <= x) & (rights > x + 0.1 * height)]
        free = np.abs(ys[:, None] - crossing).min(axis=1, initial=np.inf) > 0.3 * height
        free[:body] = False
        for first, end in np.flatnonzero(np.diff(free, prepend=False, append=False)).reshape(-1, 2).tolist():
            on_right, widths = lefts[first:end] > x, (rights - lefts)[first:end] / height
            score = (min(_column_lines(widths[on_right]), _column_lines(widths[~on_right])), end - first)
            if score[0] and score > best_score and _side_by_side(ys[first:end], on_right):
                best, best_score = (float(x), first, end), score
    return best


def _after_running_head(ys: np.ndarray, height: float) -> int:
    """A first row that stands well apart from many others is read across, before any columns."""
    gaps = np.diff(ys)
    breaks = np.flatnonzero(gaps > 0.4 * height)
    return int(breaks[0]) + 1 if len(breaks) > 8 and gaps[breaks[0]] > 1.4 * np.median(gaps[breaks]) else 0


def _column_lines(widths: np.ndarray) -> int:
    """The lines of a column, or 0 for marginal numbers and the words of interlinear tiers. `widths` are in heights."""
    wide, medium = int((widths > 4).sum()), int((widths > 2).sum())
    return medium if wide >= 3 or medium >= 8 or (widths > 7).sum() >= 2 else 0


def _side_by_side(ys: np.ndarray, on_right: np.ndarray) -> bool:
    """An address on the right above a greeting on the left is not two columns."""
    right, left = ys[on_right], ys[~on_right]
    return bool(min(right[-1], left[-1]) > max(right[0], left[0]))


def _rows(items: list[_Placed], slope: float) -> tuple[Row, ...]:
    """Long fragments found rows, and shorter ones join the row whose nearest end they are most level with."""
    rows: list[list[_Placed]] = []
    for item in sorted(items, key=lambda item: -item.fragment.width):
        near = (row for row in rows if abs(row[0].y - item.y) < 2 * row[0].fragment.height)
        misfit, row = min(
            ((_misfit(row, item.fragment, slope), row) for row in near), key=lambda fit: fit[0], default=(1, [])
        )
        if misfit < 0.4:
            row.append(item)
        else:
            rows.append([item])
    rows.sort(key=lambda row: row[0].y)
    return tuple(_lines(sorted((item.fragment for item in row), key=lambda part: part.left)) for row in rows)


def _misfit(row: list[_Placed], fragment: Fragment, slope: float) -> float:
    """How far above or below the row the fragment is, in heights."""
    other = min((item.fragment for item in row), key=lambda other: _gap(other, fragment))
    if _gap(other, fragment) < -min(0.5 * other.height, 0.5 * fragment.width):
        return np.inf
    before, after = sorted((other, fragment), key=lambda part: part.left)
    across, down = after.points[0] - before.points[-1]
    return float(abs(down - slope * across) / max(other.height, fragment.height))


def _gap(one: Fragment, other: Fragment) -> float:
    return max(one.left, other.left) - min(one.right, other.right)


def _lines(row: list[Fragment]) -> Row:
    """Near fragments make one line. Far ones, such as a running head and its page number, are read apart."""
    breaks = np.cumsum([0, *(not _continues(before, after) for before, after in pairwise(row))])
    return [
        join([part for _, part in parts]) for _, parts in groupby(zip(breaks, row, strict=True), lambda pair: pair[0])
    ]


def _continues(before: Fragment, after: Fragment) -> bool:
    smaller, larger = sorted((before.height, after.height))
    return _gap(before, after) < larger * (3 if smaller > 0.8 * larger else 1)


def join(parts: list[Fragment]) -> Fragment:
    """Fragments from left to right as one."""
    if len(parts) == 1:
        return parts[0]
    points = np.vstack([part.points for part in parts])
    points = points[points[:, 0] >= np.maximum.accumulate(points[:, 0])]
    return Fragment(points, typical_height(parts))
