"""Finds a page's fragments with a small network, at a scale and a turn that suit its text."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from unshelve_core.inference import open_session
from unshelve_core.page import Spine, Turn
from unshelve_core.strips import Pixels, as_ink, ink_band
from unshelve_ocr.layout.fragments import Fragment, Maps, trace, typical_height
from unshelve_ocr.layout.maps import TYPICAL_HEIGHT, Map
from unshelve_ocr.layout.order import join
from unshelve_ocr.sheet import Sheet
from unshelve_ocr.shipped import BASE_FOLDER

_FIRST_PIXELS = 500_000
_MOST_PIXELS = 6_000_000
_GOOD_HEIGHTS = (16, 40)
_BORDER = 16


@dataclass(frozen=True)
class Found:
    fragments: list[Fragment]
    turn: Turn
    unsure: bool = False
    """Much of what may be text did not come out as clear lines."""

    def spine(self, fragment: Fragment, sheet: Sheet) -> Spine:
        """The fragment in the scan's own coordinates."""
        x, y = fragment.points.T
        turned = {
            0: (x, y),
            90: (y, sheet.height - x),
            180: (sheet.width - x, sheet.height - y),
            270: (sheet.width - y, x),
        }
        return Spine(points=np.stack(turned[self.turn], 1).round(1).tolist(), height=round(fragment.height, 1))


class Finder:
    def __init__(self) -> None:
        self._session = open_session((BASE_FOLDER / "finder.onnx").read_bytes())

    def find(self, sheet: Sheet, turn: Turn | None = None) -> Found:
        """Without a `turn`, the page is turned by 90 degrees if its lines run up or down."""
        largest = min(math.sqrt(_MOST_PIXELS / (sheet.width * sheet.height)), 3)
        first = min(
            math.sqrt(_FIRST_PIXELS / (sheet.width * sheet.height)), max(sheet.width, sheet.height) ** -0.5 * 20, 1
        )
        for scale in (first, min(2.2 * first, largest), first / 2.5):  # The text may be too small or large to be seen.
            maps = self._maps(sheet, scale, turn or 0)
            if turn is None and (maps[Map.SIDEWAYS] > 0).sum() > max((maps[Map.BAND] > 0).sum(), 20):
                return self.find(sheet, 90)
            if fragments := trace(maps, scale):
                break
        else:
            return Found(_faint_line(sheet), turn or 0)
        height = typical_height(fragments)
        better = min(TYPICAL_HEIGHT / height, largest)
        if not _GOOD_HEIGHTS[0] <= height * scale <= _GOOD_HEIGHTS[1] and better != scale:
            maps = self._maps(sheet, better, turn or 0)
            fragments = trace(maps, better) or fragments
        if line := _only_line(fragments, np.rot90(sheet.grey, -(turn or 0) // 90)):
            return Found([line], turn or 0)
        doubtful, clear = (np.abs(maps[Map.BAND]) < 1).sum(), (maps[Map.BAND] > 1).sum()
        return Found(fragments, turn or 0, unsure=bool(doubtful > 1.5 * clear + 500))

    def _maps(self, sheet: Sheet, scale: float, turn: Turn) -> Maps:
        grey = np.rot90(sheet.scaled(scale), -turn // 90)
        height, width = grey.shape
        padding = [(_BORDER, _BORDER + -side % 32) for side in (height, width)]
        padded = np.pad(grey, padding, constant_values=np.percentile(grey[::4, ::4], 70))
        maps: Maps = self._session.run(None, {"pages": 1 - padded[None, None].astype(np.float32) / 255})[0][0]
        return maps[:, _BORDER // 2 :, _BORDER // 2 :][:, : (height + 1) // 2, : (width + 1) // 2]


def _only_line(fragments: list[Fragment], grey: Pixels) -> Fragment | None:
    """An image with room for one line is read as one, however wide its gaps, without its neighbours' slivers."""
    main = max(fragments, key=lambda part: part.width * (len(grey) - 2 * abs(part.middle - len(grey) / 2)))
    if len(grey) > 1.45 * main.height:
        return None
    level = (part for part in fragments if abs(part.middle - main.middle) < 0.35 * main.height)
    line = join(sorted(level, key=lambda part: part.left))
    whole, core = (
        measure_ink(grey[max(int(main.middle - reach), 0) : int(main.middle + reach) + 1])
        for reach in (0.55 * main.height, 0.15 * main.height)
    )
    if whole is None or core is None:
        return line
    # With no page around, the network can miss a dash that stands apart, and a long line's ink tells its height.
    ends = [(min(core.left, line.left), line.points[0, 1]), (max(core.right, line.right), line.points[-1, 1])]
    trust = min(line.width / line.height / 8, 0.8)
    return Fragment(np.vstack([ends[0], line.points[1:-1], ends[1]]), line.height ** (1 - trust) * whole.height**trust)


def _faint_line(sheet: Sheet) -> list[Fragment]:
    """A cut-out line of a letter or two gives the network too little to go on, so its ink is measured."""
    if sheet.height > min(200, 2 * sheet.width) or np.ptp(sheet.grey) < 64:
        return []
    return [fragment] if (fragment := measure_ink(sheet.grey)) else []


def measure_ink(grey: Pixels) -> Fragment | None:
    """The straight line that holds all of an image's ink."""
    ink = np.asarray(cv2.threshold(as_ink(grey), 110, 255, cv2.THRESH_TOZERO)[1], np.uint8)
    columns = np.flatnonzero(ink.any(axis=0))
    if not len(columns):
        return None
    middle, height = ink_band(ink)
    points = np.array([(columns[0], middle), (columns[-1] + 1, middle)], np.float64)
    return Fragment(points, float(np.clip(height, max(0.7 * len(grey), 4), max(1.8 * len(grey), 4))))
