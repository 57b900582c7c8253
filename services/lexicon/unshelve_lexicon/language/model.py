"""A language model: word n-grams, the mutation factor, and a character model for the words that it lacks."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from unshelve_core.messages.language_models import ModelSettings
from unshelve_core.search.automaton import BOUNDARY
from unshelve_core.search.ngrams import Ngrams, Numbers, Shares, windows
from unshelve_core.text import Writing, nfc
from unshelve_lexicon.language.corpus import FIRST_WORD, UNKNOWN, Corpus
from unshelve_lexicon.language.letters import Letters
from unshelve_lexicon.language.mutation import Mutator, Triggers

_MOST_WORDS_FOR_LETTERS = 100_000
_LISTED_WEIGHT = 0.5
_LONG_WORD, _LENGTH_PRIOR = 20, 20


class Model:
    """Its words are numbered in the code point order of their keys, so those with one prefix lie together.

    The probabilities of all words add up to a little under 1: the character model also spells known words.
    """

    def __init__(self, corpus: Corpus, writing: Writing, settings: ModelSettings, mutation_weight: float) -> None:
        self.writing, self.mutation_weight, self.order = writing, mutation_weight, settings.order
        self.width = max(self.order, 2)
        """The symbols of a gram: the mutation factor reads the word before, whatever the order."""
        keys = list(map(writing.key, corpus.shown))
        counts = np.bincount(corpus.text, minlength=FIRST_WORD + len(keys))[FIRST_WORD:]
        weights = dict(zip(keys, (counts + _LISTED_WEIGHT * np.array(corpus.listed)).tolist(), strict=True))
        weights = {key: weight for key, weight in weights.items() if weight}
        self._mutator = mutator = Mutator(settings.mutations, writing)
        self._analyses = mutator.analyse(weights)
        self.keys = sorted(weights.keys() | self._analyses.keys())
        self._symbols = {key: symbol for symbol, key in enumerate(self.keys, FIRST_WORD)}
        self._shown = dict(zip(keys, corpus.shown, strict=True))
        renumbered = np.array([BOUNDARY, UNKNOWN, *map(self.symbol, keys)])
        text, self._lengths = renumbered[corpus.text], np.minimum([0, 0, *map(len, self.keys)], _LONG_WORD)
        self.counts = np.bincount(text, minlength=len(self._lengths))
        self.listed = np.zeros(len(self._lengths), bool)
        self.listed[renumbered[FIRST_WORD:][corpus.listed]] = True
        self.words = Ngrams(text, self.order, self._base(text, self.listed))
        self._factors = self._factor(text, mutator.count) if self._analyses else None

    def symbol(self, key: str) -> int:
        return self._symbols.get(key, UNKNOWN)

    def shown(self, symbol: int) -> str:
        key = self.keys[symbol - FIRST_WORD]
        return self._shown.get(key) or nfc(key)

    def mutations_of(self, symbol: int) -> list[int]:
        """The other forms of its radical."""
        key = self.keys[symbol - FIRST_WORD]
        radical = self._analyses.get(key, (key, 0))[0]
        forms = [form for form, kind in self._mutator.forms(radical) if self._analyses.get(form) == (radical, kind)]
        return [self._symbols[form] for form in (radical, *forms) if form != key]

    def beginning_with(self, prefix: str) -> range:
        start, end = (bisect_left(self.keys, each) for each in (prefix, prefix + chr(0x10FFFF)))
        return range(FIRST_WORD + start, FIRST_WORD + end)

    @cached_property
    def letters(self) -> Letters:
        known = np.flatnonzero(self.listed | (self.counts > 0))
        sample = known[known >= FIRST_WORD][:: len(known) // _MOST_WORDS_FOR_LETTERS + 1]
        return Letters(self.keys[symbol - FIRST_WORD] for symbol in sample)

    @cached_property
    def commonness(self) -> Shares:
        """Each symbol's probability after an unknown word."""
        grams = np.full((len(self.counts), self.width), UNKNOWN)
        grams[:, -1] = np.arange(len(grams))
        return self.probabilities(grams)

    def probabilities(self, grams: Numbers) -> Shares:
        """Of each row's last symbol, after the others. `UNKNOWN` stands for all unknown words together."""
        plain, factored = self.components(grams)
        return (1 - self.mutation_weight) * plain + self.mutation_weight * factored

    def components(self, grams: Numbers) -> tuple[Shares, Shares]:
        """The probabilities without and with the mutation factor."""
        plain = self.words.probabilities(grams)
        if self._factors is None:
            return plain, plain
        radicals, ngrams, triggers = self._factors
        return plain, ngrams.probabilities(radicals[grams]) * triggers.probabilities(grams[:, -2], grams[:, -1])

    def grams(self, sentences: Sequence[Sequence[str]]) -> Numbers:
        """A row for each key of the sentences, and for the end of each."""
        text = [BOUNDARY, *(symbol for keys in sentences for symbol in (*map(self.symbol, keys), BOUNDARY))]
        return windows(np.array(text), self.width)

    def _factor(self, text: Numbers, kind_count: int) -> tuple[Numbers, Ngrams, Triggers]:
        radicals, kinds = np.arange(len(self.counts)), np.zeros(len(self.counts), np.int64)
        for form, (radical, kind) in self._analyses.items():
            radicals[self._symbols[form]], kinds[self._symbols[form]] = self._symbols[radical], kind
        listed = np.zeros_like(self.listed)
        listed[radicals[self.listed]] = True
        ngrams = Ngrams(radicals[text], self.order, self._base(radicals[text], listed))
        return radicals, ngrams, Triggers(text, radicals, kinds, kind_count)

    def _base(self, text: Numbers, listed: np.ndarray) -> Shares:
        """Where a new word comes from. The words seen once tell how often it is the dictionary's, and how long."""
        once = np.bincount(text, minlength=len(listed)) == 1
        seen, listed_of_length = (
            np.bincount(self._lengths, among, _LONG_WORD + 1) for among in (once & listed, listed)
        )
        base = listed * (seen / listed_of_length.clip(1) + _LENGTH_PRIOR / max(listed.sum(), 1))[self._lengths]
        if listed.any():
            base *= ((once & listed).sum() + 1) / (once.sum() + 2) / base.sum()
        base[BOUNDARY] = (1 - base.sum()) / (len(text) + 1)
        base[UNKNOWN] = 1 - base.sum()
        return np.asarray(base)
