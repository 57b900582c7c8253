"""Carrying a page's lines from one scan of it to another, by the marks that both show."""

import math
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from unshelve_core.errors import TooLarge, UnreadableFile
from unshelve_core.images import picture
from unshelve_core.messages.ocr import ScanPage
from unshelve_core.page import Layout, Line, Point, nearest_turn
from unshelve_gateway.settings import store

_LONGEST_SIDE = 1400
_MOST_MARKS = 3000
_CLEARLY_BEST = 0.75
_PIXELS_OFF = 4
_LEAST_AGREEING = 40
_LEAST_SHARE_AGREEING = 0.4
"""Two pages in one typeface have letters and whole words in common, but few of those lie alike."""


def carry_lines(layout: Layout, old: ScanPage, new: ScanPage, size: tuple[int, int]) -> Layout | None:
    """The layout in the pixels of the new scan. None where the two do not show the same page."""
    try:
        matrix = _register(old, layout.width, new, size[0])
    except (UnreadableFile, TooLarge):
        return None
    if matrix is None:
        return None

    def moved(points: Sequence[Point]) -> list[Point]:
        placed = (np.array(points) @ matrix[:, :2].T + matrix[:, 2]).round().clip(0, size)
        return [(x, y) for x, y in placed.astype(int).tolist()]

    lines = [
        Line(
            id=line.id, region=line.region, polygon=moved(line.polygon), baseline=line.baseline and moved(line.baseline)
        )
        for line in layout.lines
    ]
    turn = nearest_turn(layout.turn - math.degrees(math.atan2(matrix[1, 0], matrix[0, 0])))
    return Layout(width=size[0], height=size[1], turn=turn, lines=lines)


def _register(old: ScanPage, old_width: int, new: ScanPage, new_width: int) -> NDArray[np.float64] | None:
    """The affine map [2, 3] from the old scan's pixels to the new one's."""
    (sources, looks, _), (targets, other_looks, scale) = _marks(old, old_width), _marks(new, new_width)
    if min(len(sources), len(targets)) < _LEAST_AGREEING:
        return None
    nearest = cv2.BFMatcher().knnMatch(looks, other_looks, k=2)
    pairs = [best for best, second in nearest if best.distance < _CLEARLY_BEST * second.distance]
    if len(pairs) < _LEAST_AGREEING:
        return None
    starts, ends = sources[[pair.queryIdx for pair in pairs]], targets[[pair.trainIdx for pair in pairs]]
    matrix, agreeing = cv2.estimateAffine2D(starts, ends, ransacReprojThreshold=_PIXELS_OFF * scale)
    enough = matrix is not None and agreeing.sum() >= max(_LEAST_AGREEING, _LEAST_SHARE_AGREEING * len(pairs))
    return np.asarray(matrix, np.float64) if enough else None


def _marks(page: ScanPage, width: int) -> tuple[NDArray[np.float32], cv2.typing.MatLike, float]:
    """Where distinct marks lie in the scan's own pixels, how each looks, and how much the scan was shrunk."""
    image = picture(store().path(page.scan.key), page.index, page.scan.name, _LONGEST_SIDE).convert("L")
    marks, looks = cv2.SIFT.create(_MOST_MARKS).detectAndCompute(np.asarray(image), None)
    scale = width / image.width
    return np.array([mark.pt for mark in marks], np.float32) * np.float32(scale), looks, scale
