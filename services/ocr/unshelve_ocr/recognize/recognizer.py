"""A line recognizer, served on ONNX Runtime."""

import json
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from unshelve_core.batching import Array, Batcher
from unshelve_core.inference import device_of, open_session
from unshelve_core.strips import Pixels
from unshelve_ocr.recognize.decode import WIDTH_STEP, Decoder
from unshelve_ocr.recognize.reading import Reading


class Network:
    def __init__(self, read_file: Callable[[str], bytes]) -> None:
        """`read_file` gives the files of a model's folder by name."""
        self.alphabet: str = json.loads(read_file("alphabet.json"))
        self._session = open_session(read_file("recognizer.onnx"))
        self.device = device_of(self._session)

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
            yield from self._batcher.run(self._network, [_padded(strip) for strip in strips[first : first + 64]])


def _padded(strip: Pixels) -> Array:
    height, width = strip.shape
    padded = np.zeros((1, height, width + -width % WIDTH_STEP), np.float32)
    np.divide(strip, np.float32(255), out=padded[0, :, :width])
    return padded
