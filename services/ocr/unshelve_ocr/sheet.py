"""A decoded page, and the strips that are cut from it."""

import cv2
import numpy as np
from numpy.typing import NDArray

from unshelve_core.page import Point, Spine
from unshelve_core.strips import ASPECT, MARGIN, STRIP_HEIGHT, Pixels, as_ink

Points = NDArray[np.float64]
"""[points, 2], as x and y."""

_WIDEST_STRIP = 16_000


class Sheet:
    """A grey page as dark print on light paper, with halved copies that make shrinking it cheap and smooth."""

    def __init__(self, grey: Pixels) -> None:
        self.height, self.width = grey.shape
        self.grey = ~grey if _is_negative(grey) else grey
        self._halved = [self.grey]

    def scaled(self, scale: float) -> Pixels:
        level, _ = self._level(scale)
        size = (max(round(self.width * scale), 1), max(round(self.height * scale), 1))
        return np.asarray(
            cv2.resize(level, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC), np.uint8
        )

    def strip(self, track: "Track") -> Pixels:
        """Sampled at twice a strip's size and then averaged, so that thin strokes survive."""
        level, level_scale = self._level(1.5 * STRIP_HEIGHT / track.height)
        middles = (track.at((np.arange(2 * track.columns) + 0.5) / 2) * level_scale - 0.5).astype(np.float32)
        rows = (np.arange(2 * STRIP_HEIGHT) + 0.5) / (2 * STRIP_HEIGHT) - 0.5
        offsets = (rows[:, None] * track.down * track.height * level_scale).astype(np.float32)
        # OpenCV cannot remap from an image with a side past 32,767 pixels, so it gets only the line's part.
        corner = np.maximum(middles.min(axis=0) + offsets.min(axis=0) - 2, 0).astype(int)
        far = np.maximum(middles.max(axis=0) + offsets.max(axis=0) + 3, 1).astype(int)
        part = level[corner[1] : far[1], corner[0] : far[0]][:32_000, :32_000]
        if not part.size:
            return np.zeros((STRIP_HEIGHT, track.columns), np.uint8)
        middles -= corner
        across, down = (np.add.outer(offsets[:, axis], middles[:, axis].copy()) for axis in (0, 1))
        tones = np.sort(part[::5, ::11], axis=None, kind="stable")
        paper = float(tones[len(tones) * 7 // 10])
        doubled = cv2.remap(part, across, down, cv2.INTER_LINEAR, borderValue=paper)
        return as_ink(np.asarray(cv2.resize(doubled, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), np.uint8))

    def inside(self, points: Points) -> list[Point]:
        return [(x, y) for x, y in points.round().clip(0, (self.width, self.height)).astype(int).tolist()]

    def _level(self, scale: float) -> tuple[Pixels, float]:
        """The smallest copy that has at least this scale, and its own scale."""
        halvings = int(np.clip(np.log2(1 / scale), 0, np.log2(min(self.width, self.height))))
        while len(self._halved) <= halvings:
            last = self._halved[-1]
            even = last[: last.shape[0] // 2 * 2, : last.shape[1] // 2 * 2]
            self._halved.append(
                np.asarray(cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), np.uint8)
            )
        return self._halved[halvings], 0.5**halvings


def _is_negative(grey: Pixels) -> bool:
    """As microfilm often is. A page in a wide black border is mostly dark too, but its fine detail is not light."""
    step = max(round(grey.size**0.5 / 700), 1)
    darkest, middle, lightest = np.percentile(grey[:: 3 * step, :: 3 * step], (0.5, 50, 99.5))
    if middle - darkest >= lightest - middle:
        return False
    small = np.ascontiguousarray(grey[::step, ::step])
    detail = np.subtract(small, cv2.medianBlur(small, 61), dtype=np.float32)
    return bool((detail**3).sum() > 0)


class Track:
    """A spine as a strip's frame of reference: it maps the strip's columns back to the page."""

    def __init__(self, spine: Spine) -> None:
        points = np.array(spine.points)
        chord = points[-1] - points[0]
        self.along: Points = chord / np.hypot(*chord) if chord.any() else np.array([1.0, 0.0])
        self.down: Points = np.array([-self.along[1], self.along[0]])
        self.height = spine.height
        step = max(spine.height / STRIP_HEIGHT / ASPECT, np.hypot(*chord) / _WIDEST_STRIP)
        margin = self.along * step * MARGIN
        self._points = np.vstack([points[0] - margin, points, points[-1] + margin])
        self._knots = (self._points - self._points[0]) @ self.along / step
        self.columns = round(self._knots[-1])

    def at(self, columns: NDArray[np.float64]) -> Points:
        return np.stack([np.interp(columns, self._knots, self._points[:, axis]) for axis in (0, 1)], axis=-1)

    def outline(self) -> Points:
        """The polygon around the text."""
        above, below = self._edges(self.at(np.array([MARGIN / 2, *self._knots[2:-2], self.columns - MARGIN / 2])))
        return np.vstack([above, below[::-1]])

    def boxes(self, spans: list[tuple[float, float]]) -> tuple[Points, Points]:
        """The top left and the bottom right corners of the text between each pair of the strip's columns."""
        corners = np.concatenate(self._edges(self.at(np.array(spans).reshape(-1, 2))), axis=1)
        return corners.min(axis=1), corners.max(axis=1)

    def _edges(self, middles: Points) -> tuple[Points, Points]:
        return middles - 0.42 * self.height * self.down, middles + 0.36 * self.height * self.down
