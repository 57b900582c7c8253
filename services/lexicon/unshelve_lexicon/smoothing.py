"""The word unigram model of section 5.1."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from unshelve_core.search.ngrams import discounts

LETTER_ORDER = 6
"""Of the character model of unknown words (section 5.2). It learns from distinct words: unknown ones are rare."""
Spelling = tuple[int, ...]
"""A word as the automaton's symbols."""


class Unigrams(NamedTuple):
    known: Mapping[Spelling, float]
    unknown: float
    """The probability that is left for all other words."""


def smooth_unigrams(counts: Mapping[Spelling, int]) -> Unigrams:
    seen = np.array(list(counts.values()))
    taken = discounts(seen)
    known = dict(zip(counts, ((seen - taken) / seen.sum()).tolist(), strict=True))
    return Unigrams(known, float(taken.sum() / seen.sum()))
