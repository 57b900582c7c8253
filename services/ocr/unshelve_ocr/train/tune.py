"""What is chosen on lines that a recognizer has not trained on: λ, and the calibration of its confidence."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from unshelve_core.batching import Array
from unshelve_core.error_rates import ErrorRates, error_rates
from unshelve_core.search.automaton import LEXICON_WEIGHTS, Automaton
from unshelve_core.strips import Sample
from unshelve_ocr.recognize.decode import Decoder, Lexicon
from unshelve_ocr.recognize.recognizer import Recognizer

_USUAL = 0.25
_HEAD_START = 2.5
"""In character errors."""


@dataclass(frozen=True)
class Trial:
    """Lines with the frames that a recognizer made of them, ready to be decoded in many ways."""

    samples: Sequence[Sample]
    frames: list[Array]
    alphabet: str

    @classmethod
    def of(cls, recognizer: Recognizer, alphabet: str, samples: Sequence[Sample]) -> "Trial":
        return cls(samples, list(recognizer.frames([sample.strip for sample in samples])), alphabet)

    def pairs(self, lexicon: Lexicon | None = None) -> list[tuple[str, str]]:
        """(reading, truth) for each line."""
        return [(text, truth) for text, truth, _ in self._outcomes(lexicon)]

    def errors(self, lexicon: Lexicon | None = None) -> ErrorRates:
        return error_rates(self.pairs(lexicon))

    def best_lexicon(self, automaton: Automaton | None) -> Lexicon | None:
        """The λ with the fewest errors, which may be 0. Few lines tell little, so the usual one has a head start."""
        if automaton is None:
            return None
        lexicons = (Lexicon(automaton, weight) for weight in LEXICON_WEIGHTS)
        return min(
            lexicons, key=lambda each: self.errors(each).character_errors + _HEAD_START * (each.weight != _USUAL)
        )

    def doubt(self, lexicon: Lexicon | None) -> float:
        """The power of a line's probability that best predicts whether it is right. Few lines keep it near 1."""
        outcomes = self._outcomes(lexicon)
        right = np.array([text == truth for text, truth, _ in outcomes])
        powers = np.geomspace(0.3, 8, 40)
        chances = (np.array([chance for *_, chance in outcomes]) ** powers[:, None]).clip(0.02, 0.98)
        likelihood = np.log(np.where(right, chances, 1 - chances)).sum(axis=1)
        return float(powers[np.argmax(likelihood - np.log(powers) ** 2)])

    def _outcomes(self, lexicon: Lexicon | None) -> list[tuple[str, str, float]]:
        decoder = Decoder(self.alphabet, lexicon=lexicon)
        readings = [
            decoder.decode(frames, sample.strip.shape[1])
            for frames, sample in zip(self.frames, self.samples, strict=True)
        ]
        return [(read.text, sample.text, read.confidence) for read, sample in zip(readings, self.samples, strict=True)]
