"""Endless training data. Workers make it on the CPU; the GPU is faster than they are, so it draws from a pool."""

import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.utils.data import DataLoader, IterableDataset

from pretrain.lines import Compositor
from pretrain.pages import PageMaker
from unshelve_core.strips import narrowed
from unshelve_core.training import training_device
from unshelve_ocr.recognize.direction import as_printed
from unshelve_ocr.shipped import BASE_WIDTH_SCALE
from unshelve_ocr.train.batches import stack
from unshelve_synth.lines.wear import worn_strip

Item = tuple[Tensor, ...]
_LINE_WIDTH, _MOST_LABELS, _CHUNK = 576, 96, 32


def lines(materials: Path, alphabet: str, seed: int) -> Iterator[Item]:
    """Strips with their labels, padded with the blank."""
    compositor, rng = Compositor(materials, seed), np.random.default_rng(seed)
    classes = {character: index for index, character in enumerate(alphabet, 1)}
    while True:
        ink, text = compositor.line(int(rng.integers(1, 20) if rng.random() < 0.12 else rng.integers(30, 52)))
        labels = [classes.get(character, 0) for character in as_printed(text)]
        if all(labels) and len(labels) <= _MOST_LABELS and ink.shape[1] < 9 * len(ink):
            strip = worn_strip(ink, rng)
            strip = narrowed(strip, min(BASE_WIDTH_SCALE, _LINE_WIDTH / strip.shape[1]))
            padded = torch.tensor(labels + [0] * (_MOST_LABELS - len(labels)))
            yield stack([strip], _LINE_WIDTH)[0], padded


def pages(materials: Path, seed: int) -> Iterator[Item]:
    maker = PageMaker(Compositor(materials, seed), seed)
    while True:
        yield (torch.from_numpy(maker.page()),)


class _Stream(IterableDataset[Item]):
    def __init__(self, items: Callable[[int], Iterator[Item]]) -> None:
        self._items = items

    def __iter__(self) -> Iterator[Item]:
        cv2.setNumThreads(0)
        return self._items(torch.initial_seed() % 2**32)


class Pool:
    """The newest items of a stream, on the training device."""

    def __init__(self, items: Callable[[int], Iterator[Item]], size: int, workers: int) -> None:
        self.made = self._drawn = 0
        self._size = size // _CHUNK * _CHUNK
        chunks = iter(DataLoader(_Stream(items), _CHUNK, num_workers=workers, prefetch_factor=4, in_order=False))
        first = next(chunks)
        self._parts = [part.new_zeros(self._size, *part.shape[1:], device=training_device()) for part in first]
        self._add(first)
        threading.Thread(target=lambda: all(map(self._add, chunks)), daemon=True).start()

    def draw(self, count: int) -> list[Tensor]:
        self._drawn += count
        chosen = torch.randint(min(self.made, self._size), (count,), device=training_device())
        return [part[chosen] for part in self._parts]

    def _add(self, chunk: list[Tensor]) -> bool:
        while self.made > self._drawn / 2.5 + 8 * _CHUNK:  # Without a GPU, the workers must leave cores to train on.
            time.sleep(0.01)
        for part, new in zip(self._parts, chunk, strict=True):
            part[self.made % self._size :][:_CHUNK] = new
        self.made += _CHUNK
        return True
