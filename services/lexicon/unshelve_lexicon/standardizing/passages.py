"""Scribes and editors differ, so the examples that count most are those from passages spelled like the text at hand."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from unshelve_core.messages.standardizing import SpellingPair
from unshelve_core.search.ngrams import Shares

LENGTH = 100
_SHARPNESS = 4


class Passages:
    """The examples, in small letters, cut into passages of `LENGTH` words."""

    def __init__(self, pairs: Sequence[SpellingPair]) -> None:
        self._count = len(pairs) // LENGTH + 1
        self._of_pair: dict[SpellingPair, list[int]] = defaultdict(list)
        of_word = defaultdict(set)
        for place, pair in enumerate(pairs):
            self._of_pair[pair].append(place // LENGTH)
            of_word[pair[0]].add(place // LENGTH)
        self._of_word = {word: list(passages) for word, passages in of_word.items() if len(passages) > 1}

    def likeness(self, words: Iterable[str]) -> Shares:
        """Of each passage to these old words, by the rare words that they share. The mean is 1."""
        shared = np.full(self._count, 1e-3)
        for passages in filter(None, map(self._of_word.get, set(words))):
            shared[passages] += math.log(self._count / len(passages))
        return np.asarray(shared**_SHARPNESS / np.mean(shared**_SHARPNESS))

    def count(self, pair: SpellingPair, likeness: Shares) -> float:
        return float(likeness[self._of_pair.get(pair, [])].sum())
