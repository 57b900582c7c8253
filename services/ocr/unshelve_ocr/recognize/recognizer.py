"""A line recognizer, served on ONNX Runtime."""

import json
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from unshelve_core.batching import Array, Batcher
from unshelve_core.inference import device_of, open_session
from unshelve_core.strips import STRIP_HEIGHT, Pixels, narrowed
from unshelve_ocr.recognize.decode import Decoder
from unshelve_ocr.recognize.frames import best_path, chances, counterparts, merge_echoes
from unshelve_ocr.recognize.reading import Reading

_WIDTH_STEP = 16
_COLUMNS_A_FRAME = 2
_SURE = 0.75


class Network:
    def __init__(self, read_file: Callable[[str], bytes]) -> None:
        """`read_file` gives the files of a model's folder by name."""
        description = json.loads(read_file("recognizer.json"))
        self.alphabet: str = description["alphabet"]
        self.width_scale: float = description["width_scale"]
        self._session = open_session(read_file("recognizer.int8.onnx"))
        self.device = device_of(self._session)
        if self.device == "cuda":  # ONNX Runtime has no integer convolutions for it.
            self._session = open_session(read_file("recognizer.onnx"))

    def __call__(self, strips: Array) -> Array:
        try:
            frames: Array = self._session.run(None, {"strips": strips})[0]
        except Exception as error:  # ONNX Runtime has no class of error for this.
            if "allocate memory" in str(error) or "out of memory" in str(error):
                raise MemoryError(str(error)) from error
            raise
        return frames


def batcher_for(device: str, cores: int) -> Batcher:
    """A GPU gains from waiting for full batches. A CPU is fastest while a batch fits its cache."""
    return Batcher(1, 8_000_000, 0.004) if device == "cuda" else Batcher(cores, 70_000, 0)


class Recognizer:
    def __init__(self, name: str, network: Network, decoder: Decoder, batcher: Batcher) -> None:
        self.name = name
        self._network = network
        self._decoder = decoder
        self._batcher = batcher

    def read(self, strips: Sequence[Pixels]) -> list[Reading]:
        lines = zip(self.frames(strips), strips, strict=True)
        return [self._decoder.decode(frames, strip.shape[1]) for frames, strip in lines]

    def frames(self, strips: Sequence[Pixels]) -> Iterator[Array]:
        """Each strip's probabilities [frames, classes]."""
        for first in range(0, len(strips), 64):  # All the frames of a newspaper's page would fill the memory.
            yield from self._consensus(strips[first : first + 64])

    def _consensus(self, strips: Sequence[Pixels]) -> list[Array]:
        """Many errors come from where a letter falls on the network's grid, and go away when the strip is moved.

        So a doubtful line is read again a little wider, and if that gives another text, once more a little higher.
        """
        views = [[frames] for frames in self._view(strips)]
        lines = [line for line, (frames,) in enumerate(views) if _is_doubtful(frames)]
        for widening, rise in ((1.1, 0), (1.04, 1)):
            for line, other in zip(lines, self._view([strips[line] for line in lines], widening, rise), strict=True):
                views[line].append(other[counterparts(views[line][0], other)])
            lines = [line for line in lines if _differ(*views[line][:2])]
        return [_mean(line) for line in views]

    def _view(self, strips: Sequence[Pixels], widening: float = 1, rise: int = 0) -> list[Array]:
        seen = [narrowed(strip[rise:], self._network.width_scale * widening) for strip in strips]
        outputs = self._batcher.run(self._network, [network_input(strip) for strip in seen])
        views = [frames[: -(-strip.shape[1] // _COLUMNS_A_FRAME)] for frames, strip in zip(outputs, seen, strict=True)]
        for frames in views:
            merge_echoes(frames)
        return views


def network_input(strip: Pixels) -> Array:
    """[1, STRIP_HEIGHT, width], padded with paper."""
    height, width = strip.shape
    padded = np.zeros((1, STRIP_HEIGHT, width + -width % _WIDTH_STEP), np.float32)
    np.divide(strip, np.float32(255), out=padded[0, :height, :width])
    return padded


def _is_doubtful(frames: Array) -> bool:
    return bool(chances(frames, *best_path(frames)).min(initial=1) < _SURE)


def _differ(frames: Array, others: Array) -> bool:
    return not np.array_equal(best_path(frames)[0], best_path(others)[0])


def _mean(views: list[Array]) -> Array:
    if len(views) == 1:
        return views[0]
    frames: Array = np.mean(views, axis=0)
    merge_echoes(frames)
    return frames
