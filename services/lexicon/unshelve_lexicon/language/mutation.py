"""Initial mutation as a factor: a word is a radical, which the n-grams predict, and a mutation, which the word before
it calls for."""

import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from importlib.resources import files

import numpy as np

from unshelve_core.messages.language_models import Mutations
from unshelve_core.search.ngrams import Numbers, Shares
from unshelve_core.text import Writing

Analysis = tuple[str, int]
"""A radical, and the number of a mutation from 1."""
_LEAST_RADICAL_SHARE = 0.1
"""A word is no form of another that is far rarer."""
_SHORTEST_FORM = 2
_TRIGGER_PRIOR, _AFFINITY_PRIOR = 1.0, 0.5


class Mutator:
    def __init__(self, mutations: str | Mutations, writing: Writing) -> None:
        if isinstance(mutations, str):
            mutations = tomllib.loads(files(__package__).joinpath("mutations.toml").read_text("utf-8"))[mutations]
        assert not isinstance(mutations, str)
        self.count = len(mutations)
        self._kinds = [
            _mutation({writing.key(old): writing.key(new) for old, new in each.items()}) for each in mutations.values()
        ]

    def forms(self, radical: str) -> Iterator[tuple[str, int]]:
        for kind, mutate in enumerate(self._kinds, 1):
            if (form := mutate(radical)) != radical and len(form) >= _SHORTEST_FORM:
                yield form, kind

    def analyse(self, weights: Mapping[str, float]) -> dict[str, Analysis]:
        """Each mutated form of the words, known or not, with the commonest word of which it can be one."""
        commonest_first = sorted(weights, key=lambda word: -weights[word]) if self.count else []
        analyses, radicals = dict[str, Analysis](), set[str]()
        for radical in commonest_first:
            for form, kind in self.forms(radical) if radical not in analyses else ():
                is_free = form in weights and form not in analyses and form not in radicals
                if is_free and weights[radical] >= _LEAST_RADICAL_SHARE * weights[form]:
                    analyses[form] = radical, kind
                    radicals.add(radical)
        for radical in commonest_first:
            for form, kind in self.forms(radical) if radical not in analyses else ():
                if form not in weights:
                    analyses.setdefault(form, (radical, kind))
        return analyses


def _mutation(initials: dict[str, str]) -> Callable[[str], str]:
    """What is lenited already, as `chuaigh` is, is not lenited again."""
    initials = {new: new for old, new in initials.items() if old and new.startswith(old)} | initials
    pattern = re.compile("|".join(map(re.escape, sorted(initials, key=len, reverse=True))) or "(?!)")
    return lambda word: initials[found[0]] + word[found.end() :] if (found := pattern.match(word)) else word


class Triggers:
    """The probability of a radical's form, given the word before it."""

    def __init__(self, text: Numbers, radicals: Numbers, kinds: Numbers, count: int) -> None:
        """`radicals` and `kinds` have each symbol's analysis. A radical has the kind 0, and is its own radical."""
        self._radicals, self._kinds = radicals, kinds
        possible = np.zeros((len(radicals), count + 1))
        possible[radicals, kinds] = 1
        mutable = np.flatnonzero(possible[radicals[text[1:]]].sum(axis=1) > 1) + 1
        before, words = text[mutable - 1], text[mutable]
        called = _table(before, kinds[words], possible.shape)
        overall = (called.sum(axis=0) + 1) / (called.sum() + count + 1)
        self._after = (called + _TRIGGER_PRIOR * overall) / (called.sum(axis=1, keepdims=True) + _TRIGGER_PRIOR)
        # Some radicals take a mutation more or less often than their contexts explain.
        shares, expected = self._after[before] * possible[radicals[words]], np.zeros(possible.shape)
        np.add.at(expected, radicals[words], shares / shares.sum(axis=1, keepdims=True))
        seen = _table(radicals[words], kinds[words], possible.shape)
        self._affinities = possible * (seen + _AFFINITY_PRIOR) / (expected + _AFFINITY_PRIOR)

    def probabilities(self, before: Numbers, words: Numbers) -> Shares:
        weights = self._after[before] * self._affinities[self._radicals[words]]
        return np.asarray(weights[np.arange(len(words)), self._kinds[words]] / weights.sum(axis=1))


def _table(rows: Numbers, columns: Numbers, shape: tuple[int, ...]) -> Shares:
    counts = np.zeros(shape)
    np.add.at(counts, (rows, columns), 1)
    return counts
