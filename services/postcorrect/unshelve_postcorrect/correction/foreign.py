"""Which words of a line are in another language, such as the English glosses of a dictionary."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
import regex

from unshelve_core.glosses import ABBREVIATIONS, word_frequencies
from unshelve_core.search.automaton import BOUNDARY, Automaton, Ints, spell
from unshelve_core.search.compiled import compiled
from unshelve_core.search.ngrams import NGRAM_START, ngram_automaton
from unshelve_core.search.scorer import follow
from unshelve_core.text import words
from unshelve_postcorrect.vocabulary import Languages

TOKEN = regex.compile(r"\S+")
_ABBREVIATIONS = frozenset(ABBREVIATIONS)
# Evidence and costs are natural logs of odds. Two switches outweigh one word of the book's own, and one does not: so
# a name within an English sentence is kept, and a headword before its gloss is corrected.
_SURELY_OWN, _SURELY_FOREIGN = -5.0, 8.0
_SWITCH, _SWITCH_AT_PUNCTUATION = 4.0, 2.0
_RARER_THAN_ENGLISH = 2.0
_SPELLING_ORDER = 3

Span = tuple[int, int]


def folded_words(text: str) -> list[str]:
    """As the frequency lists spell them."""
    return words(text.casefold().replace("’", "'"))


class ForeignWords:
    """A word's frequency in another language is set against how likely the engine is to write it in the book's own."""

    def __init__(self, languages: Languages) -> None:
        self._own = _OwnWords(languages.own_words)
        self._lists = [(word_frequencies(each), _RARER_THAN_ENGLISH * (each != "en")) for each in languages.foreign]
        self._keeps_unlisted = languages.keeps_unlisted
        self._evidence = lru_cache(maxsize=65536)(self._weigh)

    def spans(self, text: str) -> Iterator[Span]:
        """The foreign tokens, with the spaces that keep them apart."""
        tokens = list(TOKEN.finditer(text))
        evidence = [self._evidence(token[0]) for token in tokens]
        if not any(odds > 0 for odds, _ in evidence):
            return
        switches = [_switch_cost(before[0], after[0]) for before, after in pairwise(tokens)]
        are_foreign = _likeliest_path([odds for odds, _ in evidence], switches)
        for token, (_, is_listed), is_foreign in zip(tokens, evidence, are_foreign, strict=True):
            if is_foreign and (is_listed or self._keeps_unlisted):
                yield token.start() - 1, token.end() + 1

    def _weigh(self, token: str) -> tuple[float, bool]:
        """The evidence that a token is foreign, and whether the lists have all of its words."""
        if token in _ABBREVIATIONS:
            return _SURELY_FOREIGN, True
        evidence, is_listed = 0.0, True
        for word in folded_words(token):
            frequencies = [listed[word] - rarity for listed, rarity in self._lists if word in listed]
            odds = max(frequencies) - self._own.log_probability(word) if frequencies else _SURELY_OWN
            evidence += min(max(odds, _SURELY_OWN), _SURELY_FOREIGN)
            is_listed &= bool(frequencies)
        return evidence, is_listed


class _OwnWords:
    """Witten-Bell: a word's count, plus its share by spelling of one more count for each distinct word."""

    def __init__(self, counts: Mapping[str, int]) -> None:
        self._counts, self._distinct = counts, max(len(counts), 1)
        self._total = sum(counts.values()) + self._distinct
        self._spelling = ngram_automaton(map(spell, counts or "?"), _SPELLING_ORDER)

    def log_probability(self, word: str) -> float:
        by_spelling = math.exp(-_cost(self._spelling, np.array([*spell(word), BOUNDARY], np.int32)))
        return math.log((self._counts.get(word, 0) + self._distinct * by_spelling) / self._total + 1e-300)


@compiled
def _cost(spelling: Automaton, symbols: Ints) -> float:
    state, total = NGRAM_START, 0.0
    for symbol in symbols:
        state, cost = follow(spelling, state, symbol)
        total += cost
    return total


def _switch_cost(before: str, after: str) -> float:
    runs_on = words(before[-1]) and words(after[0]) and after not in _ABBREVIATIONS
    return _SWITCH if runs_on else _SWITCH_AT_PUNCTUATION


def _likeliest_path(evidence: Sequence[float], switches: Sequence[float]) -> list[bool]:
    """Viterbi over two states. `leads` is how far the best path that ends in a foreign token is ahead of the other."""
    leads = [evidence[0]]
    for odds, switch in zip(evidence[1:], switches, strict=True):
        leads.append(odds + min(max(leads[-1], -switch), switch))
    path = [leads.pop() > 0]
    for lead, switch in zip(reversed(leads), reversed(switches), strict=True):
        path.append(lead > (-switch if path[-1] else switch))
    return path[::-1]
