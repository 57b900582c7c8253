"""N-gram models with interpolated modified Kneser-Ney smoothing (Chen and Goodman, 1999), in arrays."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from unshelve_core.search.automaton import BOUNDARY, NO_STATE, Automaton

Numbers = NDArray[np.int64]
Shares = NDArray[np.float64]
NGRAM_START = 0
_UNSEEN = -1


class Level(NamedTuple):
    """The n-grams of one length. Those of length 1 are all symbols."""

    keys: Numbers  # [grams], sorted: the context's number times the number of symbols, plus the last symbol
    suffixes: Numbers  # [grams]; its number without the first symbol, one level down
    probabilities: Shares  # [grams]
    leftovers: Shares  # [contexts]; the factor on the shorter context's probability, for a symbol not seen after it


class Ngrams:
    """Over symbols numbered from 0, which is `BOUNDARY`: as a context it begins a sequence, and else it ends one."""

    def __init__(self, text: Numbers, order: int, base: Shares) -> None:
        """`text` begins and ends with a boundary. `base` is each symbol's probability before any text is seen."""
        self.size = len(base)
        self.levels: list[Level] = []
        shorter = base
        for keys, suffixes, counts in _count(text, order, self.size):
            contexts, width, taken = keys // self.size, len(shorter) if self.levels else 1, discounts(counts)
            totals = np.bincount(contexts, counts, width)
            leftovers = np.where(totals, np.bincount(contexts, taken, width) / np.maximum(totals, 1), 1)
            shorter = (counts - taken) / np.maximum(totals, 1)[contexts] + leftovers[contexts] * shorter[suffixes]
            self.levels.append(Level(keys, suffixes, shorter, leftovers))

    def probabilities(self, grams: Numbers) -> Shares:
        """Of each row's last symbol, after the others. A row has at least as many symbols as the model has levels."""
        found = self.levels[0].probabilities[grams[:, -1]]
        for length, level in enumerate(self.levels[1:], 1):
            if not len(level.keys):
                break
            contexts = grams[:, -1 - length]
            for step in range(1, length):
                contexts = self._find(self.levels[step], contexts, grams[:, step - 1 - length])
            numbers = self._find(level, contexts, grams[:, -1])
            backed_off = found * np.where(contexts == _UNSEEN, 1, level.leftovers[contexts])
            found = np.where(numbers == _UNSEEN, backed_off, level.probabilities[numbers])
        return found

    def followers(self, symbol: int) -> Numbers:
        """The symbols that were seen right after it."""
        keys = self.levels[1].keys if len(self.levels) > 1 else np.zeros(0, np.int64)
        start, end = np.searchsorted(keys, [symbol * self.size, (symbol + 1) * self.size])
        return keys[start:end] % self.size

    def automaton(self, labels: Numbers, unseen: float = 0) -> Automaton:
        """`labels` rise, and stand for the symbols. `unseen` is the base probability of any other label.

        There is a state for each n-gram shorter than the order, and last for the empty context. So `NGRAM_START` is
        that of the lone boundary. Longer ones that end in a boundary are never reached.
        """
        sizes = [len(level.keys) for level in self.levels[:-1]]
        firsts = [sum(sizes), *np.cumsum([0, *sizes[:-1]]).tolist()][: len(self.levels)]
        ends = [first + np.arange(size) for first, size in zip(firsts[1:], sizes, strict=True)]
        ends.append(firsts[-1] + self.levels[-1].suffixes * bool(sizes))
        arcs = [
            (first + level.keys // self.size, level.keys % self.size, targets, level.probabilities)
            for first, level, targets in zip(firsts, self.levels, ends, strict=True)
        ]
        sources, symbols, targets, probabilities = map(np.concatenate, zip(*arcs[1:], arcs[0], strict=True))
        backoffs = [
            first + level.suffixes * bool(length)
            for length, (first, level) in enumerate(zip(firsts, self.levels[:-1], strict=False))
        ]
        leftovers = np.concatenate([*(level.leftovers for level in self.levels[1:]), self.levels[0].leftovers * unseen])
        with np.errstate(divide="ignore"):
            return Automaton(
                first_arcs=np.searchsorted(sources, np.arange(firsts[0] + 2)).astype(np.int32),
                symbols=labels[symbols].astype(np.int32),
                targets=np.where(symbols == BOUNDARY, NGRAM_START, targets).astype(np.int32),
                costs=-np.log(probabilities).astype(np.float32),
                backoffs=np.concatenate([*backoffs, [NO_STATE]]).astype(np.int32),
                backoff_costs=-np.log(leftovers).astype(np.float32),
            )

    def _find(self, level: Level, contexts: Numbers, symbols: Numbers) -> Numbers:
        keys = contexts * self.size + symbols
        places = np.minimum(np.searchsorted(level.keys, keys), len(level.keys) - 1)
        return np.where(level.keys[places] == keys, places, _UNSEEN)


def discounts(counts: Numbers) -> Shares:
    """What to take from each count, estimated from how many things were seen once, twice, three and four times."""
    seen = np.bincount(np.minimum(counts, 5), minlength=6)
    amounts = np.array([0.5, 1.0, 1.5])  # for text too small to estimate from
    if seen[1:5].all():
        base, times = seen[1] / (seen[1] + 2 * seen[2]), np.arange(1, 4)
        estimates = times - (times + 1) * base * seen[2:5] / seen[1:4]
        amounts = estimates if estimates.min() > 0 else amounts
    return np.array([0, *amounts])[np.minimum(counts, 3)]


def joined(sequences: Iterable[Sequence[int]]) -> Numbers:
    """With a boundary before, between and after them."""
    return np.fromiter(chain([BOUNDARY], chain.from_iterable((*each, BOUNDARY) for each in sequences)), np.int64)


def windows(text: Numbers, order: int) -> Numbers:
    """For each symbol but the first, a row of it and those before it."""
    return np.lib.stride_tricks.sliding_window_view(np.pad(text, (order - 1, 0)), order)[1:]


def ngram_automaton(sequences: Iterable[Sequence[int]], order: int) -> Automaton:
    """A model of at least one sequence of positive symbols.

    Each path leaves `NGRAM_START` and comes back to it by `BOUNDARY`. A symbol that was never seen costs what the
    empty context has left for one.
    """
    labels, text = np.unique(joined(sequences), return_inverse=True)
    uniform = 1 / (len(labels) + 1)
    return Ngrams(text, order, np.full(len(labels), uniform)).automaton(labels, uniform)


def _count(text: Numbers, order: int, size: int) -> list[tuple[Numbers, Numbers, Numbers]]:
    """Each level's keys, suffixes and counts. A gram that can be extended to the left counts its extensions."""
    places = np.arange(1, len(text))
    behind = places - np.maximum.accumulate(np.where(text == BOUNDARY, np.arange(len(text)), 0))[:-1]
    levels = [(np.arange(size), np.arange(size), np.bincount(text[1:], minlength=size) * (order == 1))]
    numbers = text.copy()  # of the gram that ends at each place
    for length in range(2, order + 1):
        places, behind = places[behind >= length - 1], behind[behind >= length - 1]
        keys, own = np.unique(numbers[places - 1] * size + text[places], return_inverse=True)
        suffixes = np.zeros(len(keys), np.int64)
        suffixes[own], numbers[places] = numbers[places], own
        levels[-1][2][:] += np.bincount(suffixes, minlength=len(levels[-1][0]))
        is_longest = (behind == length - 1) | (length == order)
        levels.append((keys, suffixes, np.bincount(own[is_longest], minlength=len(keys))))
    return levels
