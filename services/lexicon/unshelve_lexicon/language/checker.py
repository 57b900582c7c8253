"""A noisy-channel spelling checker: a word's rivals are weighed by their context, and by the slip that each implies."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from unshelve_core.messages.language_models import Misspelling
from unshelve_core.search.automaton import BOUNDARY
from unshelve_core.search.ngrams import Numbers, Shares
from unshelve_core.text import cased_like
from unshelve_lexicon.fuzzy.costs import Costs
from unshelve_lexicon.fuzzy.trie import Trie
from unshelve_lexicon.language.corpus import FIRST_WORD, UNKNOWN, Span, sentences
from unshelve_lexicon.language.model import Model

# There are some thirty ways to add or replace a letter, and one way to drop, double or swap it.
_TYPING = Costs(missing=0.62, swapped=0.62, doubled=0.7, mark=0.45)
_WRONG_MUTATION = 0.4
_NATS_A_COST = 8.4
_NATS_OF_DOUBT = 1.0
"""What a rival must gain, beyond its slip, before a known word is called wrong."""
_REACH, _REACH_OF_KNOWN = 2, 1
_MOST_NEAR, _MOST_RIVALS, _MOST_SUGGESTIONS = 300, 30, 5
_LONGEST_WORD = 60
_SENTENCES_A_BATCH = 100


class _Rivals(NamedTuple):
    symbols: Numbers
    slips: Shares
    """The log probability of each one's slip. A known word is its own first rival, with no slip."""


class Checker:
    def __init__(self, model: Model) -> None:
        self._model, self._trie = model, Trie(model.keys)
        self._rivals = lru_cache(maxsize=100_000)(self._find_rivals)

    def check(self, text: str) -> list[Misspelling]:
        remaining, found = sentences(text, self._model.writing), list[Misspelling]()
        while batch := list(islice(remaining, _SENTENCES_A_BATCH)):
            found += self._check(text, batch)
        return found

    def _check(self, text: str, batch: list[list[Span]]) -> Iterator[Misspelling]:
        model = self._model
        keys = [[model.writing.key(text[start:end]) for start, end in spans] for spans in batch]
        symbols = model.grams(keys)[:, -1]
        places, flat = np.flatnonzero(symbols != BOUNDARY), [key for sentence in keys for key in sentence]
        rivals = list(map(self._rivals, flat))
        sizes = [len(each.symbols) for each in rivals]
        fits = self._fits(symbols, np.repeat(places, sizes), np.concatenate([each.symbols for each in rivals]))
        spans = (span for sentence in batch for span in sentence)
        for (start, end), key, own, fit in zip(spans, flat, rivals, np.split(fits, np.cumsum(sizes)), strict=False):
            is_known, scores = model.symbol(key) != UNKNOWN, fit + own.slips
            better = np.flatnonzero(scores > (scores[0] + _NATS_OF_DOUBT if is_known else -np.inf))
            if len(better) or not is_known:
                best = own.symbols[better[np.argsort(-scores[better], kind="stable")]]
                suggestions = [*map(model.shown, best[:_MOST_SUGGESTIONS])]
                suggestions = suggestions if is_known else self._with_parting(key, suggestions, own)
                word = text[start:end]
                cased = [cased_like(word, each) for each in suggestions]
                yield Misspelling(start=start, end=end, word=word, is_known=is_known, suggestions=cased)

    def _fits(self, symbols: Numbers, places: Numbers, rivals: Numbers) -> Shares:
        """The log probability of each rival at its place, and of the words after it whose grams it is in."""
        width = self._model.width
        around = np.lib.stride_tricks.sliding_window_view(np.pad(symbols, width - 1), 2 * width - 1)[places]
        around[:, width - 1] = rivals
        total = np.zeros(len(places))
        for step in range(width):
            # An unknown word after it is likely an error too, and would favour whichever rival is the rarest.
            tells = (around[:, width - 1 : width - 1 + step] != BOUNDARY).all(axis=1)
            tells &= around[:, width - 1 + step] != UNKNOWN
            total[tells] += np.log(self._model.probabilities(around[tells, step : step + width]))
        return total

    def _find_rivals(self, key: str) -> _Rivals:
        is_known = self._model.symbol(key) != UNKNOWN
        reach = _REACH_OF_KNOWN if is_known else _REACH
        near = self._trie.numbers_near(key, _TYPING, reach, _MOST_NEAR) if len(key) <= _LONGEST_WORD else []
        costs = {FIRST_WORD + number: cost for cost, number in near}
        if is_known:
            symbol = self._model.symbol(key)
            costs |= {symbol: 0, **dict.fromkeys(self._model.mutations_of(symbol), _WRONG_MUTATION)}
        symbols, slips = np.array(list(costs), np.int64), -_NATS_A_COST * np.array(list(costs.values()))
        promise = np.where(slips == 0, np.inf, slips + np.log(self._model.commonness[symbols]))
        best = np.argsort(-promise, kind="stable")[:_MOST_RIVALS]
        return _Rivals(symbols[best], slips[best])

    def _with_parting(self, key: str, suggestions: list[str], rivals: _Rivals) -> list[str]:
        """A missing space, where two known words explain the word better than any one does."""
        model = self._model
        pairs = [(model.symbol(key[:cut]), model.symbol(key[cut:])) for cut in range(1, min(len(key), _LONGEST_WORD))]
        pairs = [pair for pair in pairs if UNKNOWN not in pair]
        if not pairs:
            return suggestions
        grams = np.pad(np.array(pairs), ((0, 0), (model.width - 2, 0)), constant_values=UNKNOWN)
        scores = np.log(model.commonness[grams[:, -2]] * model.probabilities(grams)) - _NATS_A_COST * _TYPING.missing
        parted = " ".join(map(model.shown, pairs[scores.argmax()]))
        rank = int((rivals.slips + np.log(model.commonness[rivals.symbols]) > scores.max()).sum())
        return [*suggestions[:rank], parted, *suggestions[rank:]][:_MOST_SUGGESTIONS]
