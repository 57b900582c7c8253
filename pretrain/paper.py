"""All that is on a made-up page and is not its text: pictures, stains, show-through, specks and scan borders."""

import cv2
import numpy as np
from numpy.random import Generator

from unshelve_core.strips import Pixels
from unshelve_synth.lines.wear import blotches


def draw_picture(area: Pixels, rng: Generator) -> None:
    """A line drawing, a woodcut or a photograph, drawn into `area`."""
    if min(area.shape) < 12:
        return
    picture = np.zeros_like(area)
    kind = rng.random()
    if kind < 0.7:
        for _ in range(rng.integers(5, 90)):
            _draw_strokes(picture, rng)
    if kind > 0.45:
        field = sum(blotches(area.shape, size, rng) * size ** rng.uniform(0.2, 0.8) for size in (2, 5, 14, 50))
        tones = field / np.std(field) - rng.uniform(-0.5, 1.2)
        picture = np.maximum(picture, np.clip(128 + tones * rng.choice((50, 90, 999)), 0, 255).astype(np.uint8))
    if rng.random() < 0.3:
        cv2.rectangle(picture, (1, 1), (area.shape[1] - 2, area.shape[0] - 2), 255, int(rng.integers(1, 4)))
    np.maximum(area, picture, out=area)


def _draw_strokes(picture: Pixels, rng: Generator) -> None:
    """One wandering stroke, repeated as hatching now and then."""
    steps = rng.integers(3, 40)
    headings = rng.uniform(0, 7) + np.cumsum(rng.normal(0, rng.choice((0.05, 0.3, 1)), steps))
    path = rng.uniform(0.1, 0.9, 2) * picture.shape[::-1]
    path = path + np.cumsum(np.stack([np.cos(headings), np.sin(headings)], 1) * rng.uniform(1, 6), 0)
    offset, thickness = rng.normal(0, 4, 2), int(rng.choice((1, 1, 1, 2, 3)))
    for repeat in range(rng.integers(2, 14) if rng.random() < 0.25 else 1):
        points = (path + repeat * offset + rng.normal(0, 0.7, 2)).astype(np.int32)
        cv2.polylines(picture, [points], False, 255, thickness, cv2.LINE_AA)


def photograph(ink: Pixels, text_columns: tuple[int, int], rng: Generator) -> Pixels:
    """Ink on paper, in grey. Borders keep clear of the text, which lies between `text_columns`."""
    shape, side = ink.shape, len(ink)
    marks = ink.copy()
    for _ in range(rng.integers(200) if rng.random() < 0.3 else 0):
        cv2.circle(
            marks, rng.integers(side, size=2).tolist(), int(rng.random() ** 6 * 4), int(rng.integers(80, 256)), -1
        )
    for _ in range(rng.integers(4) if rng.random() < 0.2 else 0):
        _draw_strokes(marks, rng)
    tones = np.clip(marks * np.float32(rng.uniform(1, 1.6) / 255), 0, 1)
    if rng.random() < 0.4:
        tones *= np.clip(0.8 + float(rng.uniform(0, 0.25)) * blotches(shape, rng.choice((3, 8, 60)), rng), 0.25, 1)
    if rng.random() < 0.35 and ink.any():
        behind = cv2.GaussianBlur(
            np.roll(tones[:, ::-1], rng.integers(-60, 60, 2), (0, 1)), (0, 0), rng.uniform(0.5, 1.6)
        )
        tones = np.maximum(tones, behind * float(rng.uniform(0.08, 0.45)))
    paper, contrast = (255.0, 1.0) if rng.random() < 0.3 else (rng.uniform(120, 255), rng.uniform(0.3, 0.95))
    grey = paper * (1 - contrast * tones)
    if contrast < 1:
        grey *= 1 + sum(float(rng.uniform(0, 0.07) * contrast) * blotches(shape, size, rng) for size in (4, 30, 200))
    for view, margin in ((grey, text_columns[0]), (grey[:, ::-1], side - text_columns[1])):
        if margin > 30 and rng.random() < 0.4 and not ink[:, :: 1 if view is grey else -1][:, : margin - 12].any():
            _draw_border(view[:, : rng.integers(margin // 2, margin - 12)], rng)
    for view, clear in ((grey, ink), (grey[::-1], ink[::-1])):
        margin = int(np.argmax(clear.any(axis=1))) or side // 4 * (not ink.any())
        if margin > 30 and rng.random() < 0.4:
            _draw_border(view[: rng.integers(margin // 2, margin - 8)].T, rng)
    return np.clip(grey, 0, 255).astype(np.uint8)


def _draw_border(band: np.ndarray, rng: Generator) -> None:
    """The scanner's lid, the edges of the other leaves, or the speckle that thresholding makes of a shadow."""
    kind = rng.random()
    if kind < 0.5:
        band[:] = rng.choice((0, 20, 60, 255)) + 8 * rng.random() * blotches(band.shape, 3, rng)
    elif kind < 0.75:
        band *= np.clip(0.6 + 0.3 * blotches((1, band.shape[1]), 2, rng) + 0.1 * blotches(band.shape, 9, rng), 0, 1)
    else:
        band[blotches(band.shape, rng.uniform(1, 5), rng) + blotches(band.shape, 50, rng) > rng.uniform(-1, 2)] = 10
