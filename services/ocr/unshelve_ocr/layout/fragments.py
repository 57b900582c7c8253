"""The finder's maps to fragments: stretches of text that lie on one line with no wide gap."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from unshelve_ocr.layout.maps import BAND_SHARE, TYPICAL_HEIGHT, Map
from unshelve_ocr.sheet import Points

Maps = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Fragment:
    points: Points
    """From left to right, along the middle of the ink, in the pixels of the upright page."""
    height: float
    certainty: float = 1

    @cached_property
    def left(self) -> float:
        return float(self.points[0, 0])

    @cached_property
    def right(self) -> float:
        return float(self.points[-1, 0])

    @cached_property
    def middle(self) -> float:
        return float(self.points[:, 1].mean())

    @cached_property
    def width(self) -> float:
        return self.right - self.left


def trace(maps: Maps, scale: float) -> list[Fragment]:
    """`scale` is that of the finder's input to the page."""
    bands, gutters = 1 / (1 + np.exp(-maps[[Map.BAND, Map.GUTTER]].clip(-20, 20)))
    # A gutter that is seen above or below a line speaks against it, and so does a stronger band just beside it.
    least = np.maximum(0.45 + cv2.blur(gutters, (1, 41)), 0.7 * cv2.dilate(bands, np.ones((11, 1), np.uint8)))
    _, labels, stats, _ = cv2.connectedComponentsWithStats((bands > least).astype(np.uint8), connectivity=4)
    fragments = []
    for label, (left, top, width, height, area) in enumerate(stats.tolist()):
        if label and area >= 4:
            box = np.s_[top : top + height, left : left + width]
            weights = bands[box] * (labels[box] == label)
            for band in _separate(weights, maps[Map.HEIGHT][box]):
                fragment = _fragment(band, maps[Map.HEIGHT][box], (left, top), 2 / scale)
                if fragment.certainty > 0.7 and fragment.width > 0.12 * fragment.height:
                    fragments.append(fragment)
    return [fragment for fragment in fragments if not _is_part_of_another(fragment, fragments)]


def _is_part_of_another(fragment: Fragment, fragments: list[Fragment]) -> bool:
    """A flourish or a row of marks can get a band of its own, though the line's strip already holds it."""
    x, y = fragment.points.mean(axis=0)
    reach = 0.45 if fragment.certainty > 0.85 else 0.7
    return fragment.width < 4 * fragment.height and any(
        other.left < x < other.right and abs(np.interp(x, *other.points.T) - y) < reach * other.height
        for other in fragments
        if other.width > 2 * fragment.width
    )


def typical_height(fragments: list[Fragment]) -> float:
    """The height of most of the text."""
    heights, widths = zip(*((fragment.height, fragment.width) for fragment in fragments), strict=True)
    return float(np.quantile(heights, 0.5, weights=widths, method="inverted_cdf"))


def _strip_height(weights: Maps, heights: Maps) -> float:
    return TYPICAL_HEIGHT * float(np.exp((weights * heights).sum() / weights.sum()))


def _separate(weights: Maps, heights: Maps) -> list[Maps]:
    """The bands of two lines can touch. Their bridge is narrow, so keeping only long horizontal runs removes it."""
    on_band = weights > 0
    bands_in_column = (on_band[1:] & ~on_band[:-1]).sum(axis=0) + on_band[0]
    height = _strip_height(weights, heights) / 2
    if (bands_in_column > 1).sum() < height:
        return [weights]
    thin = on_band & (on_band.sum(axis=0) < 1.6 * BAND_SHARE * height * bands_in_column + 1)
    count, labels = cv2.connectedComponents(thin.astype(np.uint8), connectivity=4)
    return [part for label in range(1, count) if np.count_nonzero(part := weights * (labels == label)) >= 4]


def _fragment(weights: Maps, heights: Maps, corner: tuple[int, int], pixel: float) -> Fragment:
    total, mass = weights.sum(), weights.sum(axis=0)
    columns = np.flatnonzero(mass)
    mass = mass[columns]
    moments = (np.arange(len(weights)) + 0.5) @ weights[:, columns]
    height = _strip_height(weights, heights) / 2
    # One knot for every three strip heights follows a curved line, but not the ups and downs of single words.
    pieces = max(round(len(columns) / (3 * height)), 1)
    starts = np.linspace(0, len(columns), pieces, endpoint=False).astype(int)
    piece_mass = np.add.reduceat(mass, starts)
    xs, ys = np.add.reduceat(mass * (columns + 0.5), starts) / piece_mass, np.add.reduceat(moments, starts) / piece_mass
    slope = (ys[-1] - ys[0]) / (xs[-1] - xs[0]) if pieces > 1 else 0
    left, right = columns[0], columns[-1] + 1
    points = [
        (left, ys[0] + slope * (left - xs[0])),
        *zip(xs, ys, strict=True),
        (right, ys[-1] + slope * (right - xs[-1])),
    ]
    return Fragment(
        (np.array(points) + corner) * pixel,
        height * pixel,
        certainty=float((weights**2).sum() / total),
    )
