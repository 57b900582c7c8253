"""A recognizer's frames to words in logical order, with their places and confidences."""

from dataclasses import dataclass

import numpy as np
import regex
from numpy.typing import NDArray

from unshelve_core.batching import Array
from unshelve_core.search.automaton import Automaton
from unshelve_core.search.ctc import CtcSearch
from unshelve_core.strips import MARGIN
from unshelve_core.text import is_right_to_left, nfc
from unshelve_ocr.recognize.direction import turn_runs
from unshelve_ocr.recognize.frames import Indices, best_path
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
        self._search = CtcSearch(alphabet, lexicon.automaton, lexicon.weight) if lexicon and lexicon.weight else None

    def decode(self, frames: Array, columns: int) -> Reading:
        """`frames` is [frames, classes], for a strip that is `columns` wide."""
        labels, starts = best_path(frames)
        right_to_left = is_right_to_left("".join(self._characters[labels]))
        if right_to_left:
            frames = np.ascontiguousarray(frames[::-1])
            labels, starts = best_path(frames)
        if self._search:
            labels, starts = self._search.best(frames)
        chances = _chances(frames, labels, starts) ** self._doubt
        places = ((len(frames) - 1 - starts if right_to_left else starts) + 0.5) * columns / len(frames)
        text, origins = turn_runs("".join(self._characters[labels]), right_to_left)
        words = []
        for word in _WORD.finditer(text):
            own = origins[word.start() : word.end()]
            start = max(places[own].min() - _HALF_LETTER, MARGIN / 2)
            end = max(min(places[own].max() + _HALF_LETTER, columns - MARGIN / 2), start + 1)
            words.append(Span(nfc(_REPEATED_MARK.sub(r"\1", word[0])), start, end, float(chances[own].prod())))
        return Reading(words, float(chances.prod()) if words else 0)


def _chances(frames: Array, labels: Indices, starts: Indices) -> NDArray[np.float64]:
    """For each label, the chance that it is there and that nothing else is, in the frames nearest to it.

    Doubt about the frame in which a label falls is no doubt about the text, so a label's mass is summed over them.
    """
    if not len(labels):
        return np.empty(0)
    times = np.arange(len(frames))
    before = np.maximum(np.searchsorted(starts, times, "right") - 1, 0)
    after = np.minimum(before + 1, len(labels) - 1)
    earlier, later = frames[times, labels[before]], frames[times, labels[after]] * (labels[after] != labels[before])
    foreign = (1 - frames[:, 0] - earlier - later).clip(0, 1)
    nearest = np.where(times - starts[before] < starts[after] - times, before, after)
    strongest_foreign = np.zeros(len(labels))
    np.maximum.at(strongest_foreign, nearest, foreign)
    mass = np.bincount(before, earlier, len(labels)) + np.bincount(after, later, len(labels))
    return np.asarray(np.minimum(mass, 1 - strongest_foreign).clip(1e-6, 1))
