"""Choosing each word's standard form among those remembered or guessed, by a log-linear model."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from math import log, log1p

import numpy as np

from unshelve_core.messages.postcorrect import Alternative
from unshelve_core.search.ngrams import Shares
from unshelve_core.text import cased_like
from unshelve_lexicon.standardizing.memory import Memory
from unshelve_lexicon.standardizing.passages import LENGTH

Guesses = Mapping[str, Sequence[Alternative]]
_USUAL_WEIGHTS = {
    "times given for the word as written": 0.5,
    "times given for it in any case": 0.2,
    "times given for it, in any case themselves": 1,
    "has the old word's capitals": 3,
    "share of its capitals in the standard text": 0.3,
    "is unchanged": 0,
    "the corrector's score": 1,
    "guess is a known word": 2,
    "guess's count": 0.2,
    "spelling of an unknown guess": 0.1,
    "times given for it in passages like this one": 0,
    "follows the word before": 0,
    "precedes the word after": 0,
    "follows it, with capitals": 0,
    "precedes it, with capitals": 0,
}
USUAL_WEIGHTS = np.array(list(_USUAL_WEIGHTS.values()), float)
"""Where the examples do not tell, as with capitals where they have none, these stay."""
_SPELLING, _LOCAL, _CONTEXT = 9, 10, slice(11, None)
_PULL_TO_USUAL, _STEPS = 2.0, 25
_WORST_GUESS = -15


class Choices:
    """The candidates for the words of a text, a row each."""

    def __init__(self, memory: Memory, words: Sequence[str], guesses: Guesses) -> None:
        self._memory = memory
        distinct = {word: list(_candidates(memory, word, guesses)) for word in dict.fromkeys(words)}
        self.texts = [text for word in words for text, _ in distinct[word]]
        self._sizes = np.array([len(distinct[word]) for word in words])
        self._starts, self._words = np.cumsum(self._sizes) - self._sizes, np.repeat(np.arange(len(words)), self._sizes)
        small = {text: memory.small(text) for text in {*self.texts}}
        self._small = [small[text] for text in self.texts]
        self._features = np.array([[*row, 0, 0, 0, 0, 0] for word in words for _, row in distinct[word]], float)
        unknown = np.flatnonzero(self._features[:, _SPELLING])
        self._features[unknown, _SPELLING] = _spellings(memory, [self._small[row] for row in unknown])
        self._read_passages(list(map(cache(memory.small), words)))

    def best(self, weights: Shares) -> list[str]:
        self._read_context(weights)
        return [self.texts[row] for row in self._best_rows(weights)]

    def fit(self, truth: Sequence[str]) -> Shares:
        """The weights under which the truth is likeliest, where it is a candidate, by Newton's method."""
        weights, is_true = USUAL_WEIGHTS, np.array(self.texts) == np.array(truth)[self._words]
        self._read_context(weights)
        can_be_right = (np.add.reduceat(is_true, self._starts) > 0)[self._words]
        for _ in range(_STEPS):
            scores = self._features @ weights
            shares = np.exp(scores - np.maximum.reduceat(scores, self._starts)[self._words])
            shares *= can_be_right / np.add.reduceat(shares, self._starts)[self._words]
            apart = self._features - np.add.reduceat(shares[:, None] * self._features, self._starts)[self._words]
            slope = apart.T @ is_true - _PULL_TO_USUAL * (weights - USUAL_WEIGHTS)
            step = np.linalg.solve(apart.T @ (shares[:, None] * apart) + _PULL_TO_USUAL * np.eye(len(weights)), slope)
            weights = weights + step / max(1, 2 * abs(step).max())
        return weights

    def _best_rows(self, weights: Shares) -> list[int]:
        return list(np.lexsort((-(self._features @ weights), self._words))[self._starts].tolist())

    def _read_passages(self, olds: list[str]) -> None:
        """Each half passage is judged with the one before it and the one after."""
        passages, step = self._memory.passages, LENGTH // 2
        for start in range(0, len(olds), step):
            likeness = passages.likeness(olds[max(start - step, 0) : start + 2 * step])
            for place in start + np.flatnonzero(self._sizes[start : start + step] > 1):
                for row in range(self._starts[place], self._starts[place] + self._sizes[place]):
                    self._features[row, _LOCAL] = log(passages.count((olds[place], self._small[row]), likeness) + 0.2)

    def _read_context(self, weights: Shares) -> None:
        """The neighbours are taken to be what is best without any context."""
        self._features[:, _CONTEXT] = 0
        rows, columns = self._best_rows(weights), []
        for bigrams, texts in ((self._memory.bigrams, self._small), (self._memory.cased_bigrams, self.texts)):
            chosen = ["", *(texts[row] for row in rows), ""]
            columns.append(bigrams.affinities((chosen[word] for word in self._words), texts))
            columns.append(bigrams.affinities(texts, (chosen[word + 2] for word in self._words)))
        self._features[:, _CONTEXT] = np.array(columns).T


def _spellings(memory: Memory, words: list[str]) -> Shares:
    """Each word's log probability by its letters, plus two for each, so that a shorter one has no advantage."""
    return memory.letters.log_probabilities(words) + 2 * np.array([len(word) for word in words], np.float64)


def _candidates(memory: Memory, word: str, guesses: Guesses) -> Iterator[tuple[str, list[float]]]:
    small = memory.small(word)
    given, own = memory.forms.get(small) or dict[str, int](), guesses.get(small, ())
    scores = {each.text: max(each.score - own[0].score, _WORST_GUESS) for each in own if each.text and not given}
    totals = dict[str, int]()
    for text, count in given.items():
        totals[memory.small(text)] = totals.get(memory.small(text), 0) + count
    forms = [*given, *totals, *scores, *(memory.usual.get(text, text) for text in scores)] or [word]
    for text in dict.fromkeys([*(cased_like(word, form) for form in forms), *forms * memory.drops_capitals]):
        plain, is_guess = memory.small(text), not given
        is_known, count = plain in memory.usual, memory.counts[plain]
        yield text, [
            log(memory.as_written[word, text] + 0.2),
            log(given.get(text, 0) + 0.2),
            log(totals.get(plain, 0) + 0.2),
            text == cased_like(word, plain),
            log((memory.cased_counts[text] + 0.5) / (count + 1)),
            plain == small,
            scores.get(plain, 0),
            is_guess and is_known,
            is_guess * log1p(count),
            is_guess and not is_known,
        ]  # fmt: skip
