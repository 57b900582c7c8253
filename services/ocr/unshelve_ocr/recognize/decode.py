"""A recognizer's frames to words in logical order, with their places and confidences."""

import math
from dataclasses import dataclass

import numpy as np
import regex

from unshelve_core.batching import Array
from unshelve_core.search.automaton import Automaton
from unshelve_core.search.ctc import CtcSearch
from unshelve_core.strips import MARGIN
from unshelve_core.text import is_right_to_left, nfc
from unshelve_ocr.recognize.direction import turn_runs
from unshelve_ocr.recognize.frames import best_path, chances
from unshelve_ocr.recognize.reading import Reading, Span

_HALF_LETTER = 10
_REPEATED_MARK = regex.compile(r"(\p{Mn})\1+")  # A stutter between two frames: a letter takes each mark once.
_WORD = regex.compile(r"\S+")


@dataclass(frozen=True)
class Lexicon:
    automaton: Automaton
    weight: float


class Decoder:
    """Class 0 is the blank. `doubt` calibrates: a probability is raised to this power to give a confidence."""

    def __init__(self, alphabet: str, doubt: float = 1, lexicon: Lexicon | None = None) -> None:
        self._characters = np.array(["", *alphabet], dtype=object)
        self._doubt = doubt
        self._search = CtcSearch(alphabet, lexicon.automaton, lexicon.weight) if lexicon else CtcSearch(alphabet)

    def decode(self, frames: Array, columns: int) -> Reading:
        """`frames` is [frames, classes], for a strip that is `columns` wide."""
        right_to_left = is_right_to_left("".join(self._characters[best_path(frames)[0]]))
        if right_to_left:
            frames = np.ascontiguousarray(frames[::-1])
        labels, starts = self._search.best(frames)
        confidences = (chances(frames, labels, starts) ** self._doubt).tolist()
        places = (((len(frames) - 1 - starts if right_to_left else starts) + 0.5) * columns / len(frames)).tolist()
        text, origins = turn_runs("".join(self._characters[labels]), right_to_left)
        words = []
        for word in _WORD.finditer(text):
            own = origins[word.start() : word.end()]
            start = max(min(places[label] for label in own) - _HALF_LETTER, MARGIN / 2)
            end = max(min(max(places[label] for label in own) + _HALF_LETTER, columns - MARGIN / 2), start + 1)
            confidence = math.prod(confidences[label] for label in own)
            words.append(Span(nfc(_REPEATED_MARK.sub(r"\1", word[0])), start, end, confidence))
        return Reading(words, math.prod(confidences) if words else 0)
