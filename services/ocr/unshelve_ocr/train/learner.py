"""The base model, given a book's alphabet and trained further on its lines."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import safetensors.torch
import torch
from torch import Tensor, nn

from unshelve_core.runs.state import Run
from unshelve_core.strips import Sample, narrowed
from unshelve_core.text import nfd
from unshelve_core.training import Phase, fit, training_device
from unshelve_ocr.recognize.decode import Decoder, Lexicon
from unshelve_ocr.recognize.direction import as_printed
from unshelve_ocr.recognize.recognizer import Network, Recognizer, batcher_for
from unshelve_ocr.shipped import BASE_FOLDER, BASE_WIDTH_SCALE
from unshelve_ocr.train.batches import ctc_loss, stack
from unshelve_ocr.train.export import recognizer_files
from unshelve_ocr.train.networks import RecognizerNetwork

_LEARNING_RATE = 1.5e-3
_MOST_STEPS = 6000
_WIDTH_STEP = 64
_PIXELS_A_CODE_POINT = 11


@dataclass(frozen=True)
class Mix:
    """What a phase trains on."""

    real: Sequence[Sample]
    rendered: Sequence[Sample] = ()
    guessed: Sequence[Sample] = ()
    """Untranscribed lines, with the text that the recognizer itself gave them."""
    rendered_share: float = 0.3

    def draw(self, count: int, rng: np.random.Generator) -> list[Sample]:
        guessed_share = 0.5 * len(self.guessed) / (len(self.guessed) + len(self.real))
        sources = (self.real, self.rendered, self.guessed)
        shares = np.array([1 - guessed_share, 0, guessed_share]) * (1 - self.rendered_share)
        shares[1] = self.rendered_share * bool(self.rendered)
        counts = rng.multinomial(count, shares / shares.sum())
        return [
            source[int(rng.integers(len(source)))] for source, n in zip(sources, counts, strict=True) for _ in range(n)
        ]


class Learner:
    def __init__(self, real: Sequence[Sample], other_texts: Iterable[str], run: Run, run_seconds: float) -> None:
        """The alphabet is that of the `real` lines and the `other_texts`."""
        texts = [*(sample.text for sample in real), *other_texts]
        torch.set_num_threads(run.cores)
        self._run, self._run_seconds = run, run_seconds
        self._device = training_device()
        self._rng = np.random.default_rng(0)
        self.alphabet = "".join(sorted({" ", *(c for text in texts for c in nfd(text) + as_printed(text))}))
        self._classes = {character: index for index, character in enumerate(self.alphabet, 1)}
        self._width_scale = _width_scale_for(real)
        self._examples = [sample.strip for sample in real[:: len(real) // 32 + 1]]
        self._network = _grown_base(self.alphabet)
        self._network.to(self._device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self._batcher = batcher_for("cpu", run.cores)
        self.steps = 0

    def train(self, name: str, mix: Mix, until_seconds: float, final_share: float, rate_share: float = 1) -> None:
        batches = self._batches(mix)
        phase = Phase(name, until_seconds, _LEARNING_RATE * rate_share, final_share, most_steps=_MOST_STEPS)
        self.steps += fit(
            self._network, lambda _: ctc_loss(self._network, *next(batches)), phase, self._run, self._run_seconds
        )

    def files(self) -> dict[str, bytes]:
        """The model's folder."""
        return recognizer_files(self._network, self.alphabet, self._width_scale, self._examples)

    def recognizer(self, lexicon: Lexicon | None = None) -> Recognizer:
        """The model as it stands, read through ONNX Runtime just as it will be served."""
        return Recognizer("", Network(self.files().__getitem__), Decoder(self.alphabet, lexicon=lexicon), self._batcher)

    def _batches(self, mix: Mix) -> Iterator[tuple[Tensor, Tensor, Tensor]]:
        """Lines of like width share a batch, since padding costs as much as text."""
        size = 32 if self._device.type == "cuda" else 8
        while True:
            samples = sorted(
                mix.draw(8 * size, self._rng), key=lambda sample: sample.strip.shape[1] * self._rng.uniform(0.85, 1.15)
            )
            for start in self._rng.permutation(8) * size:
                yield self._batch(samples[start : start + size])

    def _batch(self, samples: list[Sample]) -> tuple[Tensor, Tensor, Tensor]:
        columns = np.array([sample.strip.shape[1] for sample in samples])
        widths = columns * self._width_scale * self._rng.uniform(0.9, 1.16, len(samples))
        # Few distinct widths, since the convolution library prepares itself anew for each.
        width = max(round(widths.max() * 0.97 / _WIDTH_STEP), 1) * _WIDTH_STEP
        scales = widths.clip(max=width) / columns
        strips = [narrowed(sample.strip, scale) for sample, scale in zip(samples, scales, strict=True)]
        labels = [torch.tensor([self._classes[c] for c in as_printed(sample.text)]) for sample in samples]
        padded = nn.utils.rnn.pad_sequence(labels, batch_first=True)
        return stack(strips, width).to(self._device), padded.to(self._device), torch.tensor(list(map(len, labels)))


def _width_scale_for(samples: Sequence[Sample]) -> float:
    """Speed is paid by the width, so only a dense script keeps all of it."""
    pixels = sum(sample.strip.shape[1] for sample in samples) / sum(len(nfd(sample.text)) for sample in samples)
    return float(np.clip(round(_PIXELS_A_CODE_POINT / pixels, 2), BASE_WIDTH_SCALE, 1))


def _grown_base(alphabet: str) -> RecognizerNetwork:
    """The base model with this alphabet. A character that it lacks starts as the mean of those that it keeps."""
    weights = safetensors.torch.load_file(BASE_FOLDER / "recognizer.safetensors")
    known: str = json.loads((BASE_FOLDER / "recognizer.json").read_text())["alphabet"]
    rows = torch.tensor([0, *(known.find(character) + 1 or -1 for character in alphabet)])
    for name in ("classes.weight", "classes.bias"):
        kept = weights[name].float()[rows]
        kept[rows < 0] = kept[rows > 0].mean(0)
        weights[name] = kept
    network = RecognizerNetwork(len(rows))
    network.load_state_dict(weights)
    return network
