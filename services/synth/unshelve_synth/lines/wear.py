"""Clean ink to a strip as a press, time and a scanner would leave it."""

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from unshelve_core.strips import ASPECT, MARGIN, STRIP_HEIGHT, Pixels, as_ink

Tones = NDArray[np.float32]


def worn_strip(line: Pixels, rng: Generator) -> Pixels:
    """`line` is what `Typeface.set` gives."""
    ink = _among_neighbours(line, rng)
    if rng.random() < 0.12:
        scrap = _scrap(len(ink), rng)
        ink = np.hstack([scrap, ink] if rng.random() < 0.5 else [ink, scrap[:, ::-1]])
    if rng.random() < 0.85:
        ink = _printed(ink, rng)
    stretch = ASPECT * np.exp(rng.normal(0, 0.1))
    width = max(round(ink.shape[1] * STRIP_HEIGHT / ink.shape[0] * stretch), 8)
    grey = _scanned(ink, rng)
    shrinking = grey.shape[0] > STRIP_HEIGHT
    strip = cv2.resize(grey, (width, STRIP_HEIGHT), interpolation=cv2.INTER_AREA if shrinking else cv2.INTER_LINEAR)
    return as_ink(np.asarray(strip, np.uint8))


def blotches(shape: tuple[int, ...], size: float, rng: Generator) -> Tones:
    """Smooth noise of about unit spread, whose features are `size` pixels wide."""
    coarse = rng.standard_normal((int(shape[0] / size) + 2, int(shape[1] / size) + 2), np.float32)
    return np.asarray(cv2.resize(coarse, (shape[1], shape[0]), interpolation=cv2.INTER_CUBIC), np.float32)


def _among_neighbours(line: Pixels, rng: Generator) -> Tones:
    """The strip's rows and margins, with what reaches in from the lines above and below, and sometimes a rule."""
    height = line.shape[0] // 2
    left, right = (rng.uniform(0.3, 1.7, 2) * MARGIN / ASPECT * height / STRIP_HEIGHT).astype(int)
    line = np.pad(line, ((height, height), (left, right)))
    top = height + height // 2
    ink = line[top : top + height].copy()
    pitch = int(height * rng.uniform(0.68, 1.1))
    for shift in (-pitch, pitch):
        if rng.random() < 0.6:
            np.maximum(ink, np.roll(line[top + shift : top + shift + height], rng.integers(ink.shape[1]), 1), out=ink)
    if rng.random() < 0.05:
        row, (start, end) = int(height * rng.uniform(0.72, 0.88)), sorted(rng.integers(-99, ink.shape[1] + 99, 2))
        ink[row : row + rng.integers(1, 4), max(start, 0) : max(end, 0)] = 255
    if rng.random() < 0.04:
        ink[:, slice(0, 2) if rng.random() < 0.5 else slice(-2, None)] = 255
    return np.divide(ink, 255, dtype=np.float32)


def _scrap(height: int, rng: Generator) -> Tones:
    """Specks or the edge of a picture, then a gap: what stands level with a line, and is no text."""
    width = int(height * rng.uniform(0.2, 1.6))
    ink = np.zeros((height, width + int(height * rng.uniform(0.1, 0.9))), np.uint8)
    is_picture, angles = rng.random() < 0.6, rng.uniform(0, np.pi, rng.integers(1, 6))
    reach = height * rng.uniform(0.05, 0.35) if is_picture else 1
    for _ in range(rng.integers(4, 30) if is_picture else rng.integers(1, 4)):
        middle = rng.uniform((0.1 * height, 0.15 * height), (width, 0.9 * height))
        angle = rng.choice(angles) + rng.normal(0, 0.12)
        half = reach * rng.random() * np.array([np.cos(angle), np.sin(angle)])
        stroke = np.array([middle - half, middle + rng.normal(0, 0.1 * reach, 2), middle + half], np.int32)
        cv2.polylines(ink, [stroke], False, 255, 1 + (is_picture and rng.random() < 0.3), cv2.LINE_AA)
    return np.divide(ink, 255, dtype=np.float32)


def _printed(ink: Tones, rng: Generator) -> Tones:
    """Ink that spreads or starves, unevenly, with ragged edges and specks."""
    height, width = ink.shape
    if rng.random() < 0.4:  # Sorts and type bars that sit high or low; a hand's wobble.
        rows, columns = np.indices(ink.shape, np.float32)
        sway = rng.uniform(0.004, 0.02) * height
        across, down = (sway * blotches(ink.shape, height * rng.uniform(0.2, 0.5), rng) for _ in range(2))
        ink = np.asarray(cv2.remap(ink, columns + across, rows + down, cv2.INTER_LINEAR), np.float32)
    wear = rng.random() ** 1.5
    soft = cv2.GaussianBlur(ink, (0, 0), 0.5 + 1.1 * rng.random() * (0.4 + wear))
    soft = np.divide(soft, max(float(soft.max()), 0.3), dtype=np.float32)
    rough = 0.2 * wear * blotches(ink.shape, rng.uniform(1.5, 4), rng) + 0.12 * wear * blotches(
        ink.shape, height / 3, rng
    )
    level = rng.uniform(0.14, 0.5)
    printed = np.clip((soft + rough * np.minimum(4 * soft, 1) - level) * rng.uniform(2, 7) + 0.5, 0, 1)
    printed = (printed * np.minimum(20 * soft, 1)).astype(np.float32)
    for _ in range(rng.poisson(width / height * 0.6) if rng.random() < 0.25 else 0):
        cv2.circle(printed, (int(rng.integers(width)), int(rng.integers(height))), int(rng.random() ** 3 * 2.4), 1, -1)
    return np.asarray(printed, np.float32)


def _scanned(ink: Tones, rng: Generator) -> Pixels:
    """At some resolution, as black and white or as grey with stains, show-through, noise and JPEG's ringing."""
    scale = min(rng.uniform(22, 90) / ink.shape[0], 1)
    small = cv2.resize(
        ink, (max(int(ink.shape[1] * scale), 2), int(ink.shape[0] * scale)), interpolation=cv2.INTER_AREA
    )
    shape = small.shape
    if shape[0] > 34 and rng.random() < 0.35:
        return np.where(small > rng.uniform(0.25, 0.5), 0, 255).astype(np.uint8)
    if rng.random() < 0.4:
        small = small * np.clip(0.85 + rng.uniform(0, 0.25) * blotches(shape, shape[0] / 3, rng), 0.3, 1)
    if rng.random() < 0.2:
        behind = cv2.GaussianBlur(np.roll(small[:, ::-1], rng.integers(shape[0]), 0), (0, 0), rng.uniform(0.8, 2))
        small = np.maximum(small, behind * rng.uniform(0.1, 0.4))
    grain = rng.uniform(0, 0.06) * blotches(shape, 1.3, rng) + rng.uniform(0, 0.06) * blotches(shape, 40, rng)
    grey = np.clip(215 - 180 * (small + grain * (rng.random() < 0.75)), 0, 255).astype(np.uint8)
    if rng.random() < 0.3:
        _, jpeg = cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(25, 80))])
        return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE), np.uint8)
    return np.asarray(grey, np.uint8)
