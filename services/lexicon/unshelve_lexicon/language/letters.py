"""The character model, which spells the words that a language model lacks."""

from collections.abc import Iterable, Sequence

import numpy as np

from unshelve_core.search.automaton import BOUNDARY
from unshelve_core.search.ngrams import Ngrams, Numbers, Shares, joined, windows
from unshelve_lexicon.smoothing import LETTER_ORDER


class Letters:
    """The last symbol is any unseen character."""

    def __init__(self, words: Iterable[str]) -> None:
        self.points, text = np.unique(_points(words), return_inverse=True)
        size = len(self.points) + 1
        self.ngrams = Ngrams(text, LETTER_ORDER, np.full(size, 1 / size))

    def log_probabilities(self, words: Sequence[str]) -> Shares:
        points = _points(words)
        places = np.minimum(np.searchsorted(self.points, points), len(self.points) - 1)
        text = np.where(self.points[places] == points, places, len(self.points))
        logs = np.log(self.ngrams.probabilities(windows(text, LETTER_ORDER)))
        return np.add.reduceat(logs, np.flatnonzero(text == BOUNDARY)[:-1]) if words else logs


def _points(words: Iterable[str]) -> Numbers:
    return joined([*map(ord, word)] for word in words)
