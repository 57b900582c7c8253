"""Strips: line images as a recognizer takes them, and sets of them in the store.

A strip is straight and STRIP_HEIGHT pixels high, with ink at 255 and paper at 0. The ink's centre of mass lies on its
middle row, and its height is SPREADS standard deviations of the ink around that row. That measure suits any script.
"""

import json
from dataclasses import dataclass

import cv2
import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from unshelve_core.store import Store

Pixels = NDArray[np.uint8]

STRIP_HEIGHT = 48
SPREADS = 7.5
ASPECT = 1.2
"""A strip's horizontal scale over its vertical one. It suits the densest script; for most, a recognizer narrows it."""
MARGIN = 15
"""The pixels that a strip keeps before and after the text."""


@dataclass(frozen=True)
class Sample:
    strip: Pixels
    text: str


def ink_band(ink: Pixels) -> tuple[float, float]:
    """The middle row and the height of the strip that holds a straight line's ink."""
    profile = ink.sum(axis=1, dtype=np.float64) + 1e-6
    rows = np.arange(len(profile))
    middle = np.average(rows, weights=profile)
    return float(middle), float(SPREADS * np.sqrt(np.average((rows - middle) ** 2, weights=profile)))


def as_ink(grey: Pixels) -> Pixels:
    """Dark print on light paper as ink from 0 to 255, whatever their tones."""
    shares = np.cumsum(cv2.calcHist([grey], [0], None, [256], [0, 256]).ravel()) / grey.size
    ink, paper = np.searchsorted(shares, (0.01, 0.7))
    tones = (paper - np.arange(256)) * 255 / max(paper - ink, 32)
    return np.asarray(cv2.LUT(grey, tones.clip(0, 255).astype(np.uint8)), np.uint8)


def narrowed(strip: Pixels, scale: float) -> Pixels:
    size = (max(round(strip.shape[1] * scale), 1), len(strip))
    return np.asarray(cv2.resize(strip, size, interpolation=cv2.INTER_AREA), np.uint8)


def line_set_key(line_set: str) -> str:
    return f"line-sets/{line_set}"


def save_samples(store: Store, key: str, samples: list[Sample]) -> None:
    arrays = {
        "columns": np.concatenate([np.empty((0, STRIP_HEIGHT), np.uint8), *(sample.strip.T for sample in samples)]),
        "widths": np.array([sample.strip.shape[1] for sample in samples], np.int64),
        "texts": np.frombuffer(json.dumps([sample.text for sample in samples]).encode(), np.uint8),
    }
    store.put(key, safetensors.numpy.save({name: np.ascontiguousarray(array) for name, array in arrays.items()}))


def load_samples(store: Store, key: str) -> list[Sample]:
    arrays = safetensors.numpy.load(store.get(key))
    strips = np.split(arrays["columns"], np.cumsum(arrays["widths"]))[:-1]
    texts = json.loads(arrays["texts"].tobytes())
    return [Sample(np.ascontiguousarray(strip.T), text) for strip, text in zip(strips, texts, strict=True)]
