"""Spines for lines that come as polygons, from ALTO, PAGE or Tesseract. Their extent and order stay as given."""

import cv2
import numpy as np

from unshelve_core.page import Line, Spine
from unshelve_ocr.layout.finder import measure_ink
from unshelve_ocr.sheet import Sheet, Track


def spine_within(line: Line, found: list[Spine], sheet: Sheet) -> Spine:
    """A found spine that runs through the polygon gives the curve and the height. Else the polygon's ink does."""
    polygon = np.array(line.polygon, np.float32)
    best, best_length = None, 0.0
    left, top, right, bottom = line.box
    for spine in found:
        ys = [y for _, y in spine.points]
        if min(ys) <= bottom and max(ys) >= top and (length := _length_inside(Track(spine), polygon)) > best_length:
            best, best_length = Track(spine), length
    if best is None or best_length < 0.5 * max(right - left, bottom - top):
        return _from_ink(line, sheet)
    reach = polygon @ best.along
    middles = best.at(np.linspace(0, best.columns, best.columns // 60 + 2))
    positions = np.linspace(reach.min(), reach.max(), len(middles))
    offsets = np.interp(positions, middles @ best.along, middles @ best.down)
    points = positions[:, None] * best.along + offsets[:, None] * best.down
    return Spine(points=points.round(1).tolist(), height=best.height)


def _length_inside(track: Track, polygon: np.ndarray) -> float:
    """Counted less towards the polygon's edge, which the neighbouring lines may graze."""
    points = track.at(np.linspace(0, track.columns, 24))
    depths = np.array([cv2.pointPolygonTest(polygon, point, True) for point in points.tolist()])
    return float(np.clip(depths / (0.2 * track.height), 0, 1).mean() * np.hypot(*(points[-1] - points[0])))


def _from_ink(line: Line, sheet: Sheet) -> Spine:
    left, top, right, bottom = line.box
    corner = np.array([max(left, 0), max(top, 0)])
    grey = sheet.grey[corner[1] : max(bottom, 0), corner[0] : max(right, 0)]
    if grey.size:
        inside = cv2.fillPoly(np.zeros_like(grey), [np.array(line.polygon) - corner], 1)
        if fragment := measure_ink(np.where(inside, grey, np.uint8(np.percentile(grey, 70)))):
            return Spine(points=(fragment.points + corner).tolist(), height=fragment.height)
    middle = (top + bottom) / 2
    return Spine(points=[(left, middle), (right, middle)], height=max(bottom - top, 4))
