"""Modified Kneser-Ney discounts (Chen and Goodman, 1999), and the word unigram model of section 5.1."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

Spelling = tuple[int, ...]
"""A word as the automaton's symbols."""


class Unigrams(NamedTuple):
    known: Mapping[Spelling, float]
    unknown: float
    """The probability that is left for all other words."""


def discounter(counts: Iterable[int]) -> Callable[[int], float]:
    """What to take from a count, estimated from how many things were seen once, twice, three and four times."""
    seen = Counter(counts)
    discounts = [0.5, 1.0, 1.5]  # for text too small to estimate from
    if all(seen[count] for count in (1, 2, 3, 4)):
        base = seen[1] / (seen[1] + 2 * seen[2])
        estimates = [count - (count + 1) * base * seen[count + 1] / seen[count] for count in (1, 2, 3)]
        if min(estimates) > 0:
            discounts = estimates
    return lambda count: discounts[min(count, 3) - 1]


def smooth_unigrams(counts: Mapping[Spelling, int]) -> Unigrams:
    discount, total = discounter(counts.values()), sum(counts.values())
    known = {word: (count - discount(count)) / total for word, count in counts.items()}
    return Unigrams(known, sum(map(discount, counts.values())) / total)
