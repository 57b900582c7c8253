"""The character 6-gram model of unknown words (section 5.2), as an automaton with backoff."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable

from unshelve_core.search.automaton import BOUNDARY, NO_STATE, State
from unshelve_lexicon.smoothing import Spelling, discounter

ORDER = 6
_START = (BOUNDARY,)


def unknown_word_states(words: Iterable[Spelling], unknown_probability: float) -> list[State]:
    """One state for each context, after state 0, which has no arcs and charges for entering an unknown word.

    The model is interpolated modified Kneser-Ney over distinct words, since unknown words resemble rare ones.
    """
    probabilities, leftovers = _estimate(_count(words))
    numbers = {context: number for number, context in enumerate(leftovers, start=1)}
    states = [State({}, numbers[_START], -math.log(unknown_probability))]
    for context, leftover in leftovers.items():
        arcs = {
            symbol: (numbers[_START if symbol == BOUNDARY else (*context, symbol)[1 - ORDER :]], -math.log(probability))
            for symbol, probability in probabilities[context].items()
        }
        states.append(State(arcs, numbers[context[1:]] if context else NO_STATE, -math.log(leftover)))
    return states


def _count(words: Iterable[Spelling]) -> list[Counter[Spelling]]:
    """The n-grams of each length from 1. One that can be extended to the left counts its distinct extensions."""
    counts: list[Counter[Spelling]] = [Counter() for _ in range(ORDER)]
    for word in words:
        path = (*_START, *word, BOUNDARY)
        for end in range(2, len(path) + 1):
            counts[min(end, ORDER) - 1][path[max(end - ORDER, 0) : end]] += 1
    for length in range(ORDER - 1, 0, -1):
        counts[length - 1].update(gram[1:] for gram in counts[length])
    return counts


def _estimate(counts: list[Counter[Spelling]]) -> tuple[dict[Spelling, dict[int, float]], dict[Spelling, float]]:
    """For each context: the probability of each symbol seen after it, and the factor for all other symbols."""
    probabilities: dict[Spelling, dict[int, float]] = {}
    leftovers: dict[Spelling, float] = {}
    uniform = 1 / (len(counts[0]) + 1)
    for grams in counts:
        discount = discounter(grams.values())
        for context, followers in _by_context(grams).items():
            total = sum(followers.values())
            leftover = sum(map(discount, followers.values())) / total
            shorter = probabilities[context[1:]] if context else dict.fromkeys(followers, uniform)
            probabilities[context] = {
                symbol: (count - discount(count)) / total + leftover * shorter[symbol]
                for symbol, count in followers.items()
            }
            leftovers[context] = leftover if context else leftover * uniform
    return probabilities, leftovers


def _by_context(grams: Counter[Spelling]) -> dict[Spelling, dict[int, int]]:
    followers: dict[Spelling, dict[int, int]] = defaultdict(dict)
    for gram, count in grams.items():
        followers[gram[:-1]][gram[-1]] = count
    return followers
