"""What each difference between an intended word and a seen one costs. Words are keys, so a mark is a symbol."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from unshelve_core.messages.dictionary import Misreading
from unshelve_core.text import Writing

_PLAIN_EDIT = 1e-3
"""The probability of an error that costs 1."""
_LEAST_COST = 0.1


@dataclass(frozen=True)
class Costs:
    replaced: float = 1
    missing: float = 1
    extra: float = 1
    doubled: float = 1
    """An extra symbol that repeats the one before it."""
    swapped: float = 1
    mark: float = 0.3
    """A diacritic that is missing, extra or another; also a letter with or without a stroke."""
    special: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """For a piece of the seen word, what may have been intended, and at what cost."""


@lru_cache(maxsize=64)
def reading_costs(writing: Writing, misreadings: tuple[Misreading, ...]) -> Costs:
    """An OCR error costs its negative log probability, in units of a plain edit."""
    special: dict[str, dict[str, float]] = {}
    for truth, output, share in misreadings:
        intended, seen = writing.key(truth), writing.key(output)
        cost = max(math.log(share) / math.log(_PLAIN_EDIT), _LEAST_COST)
        if intended != seen and cost < special.get(seen, {}).get(intended, 1):
            special.setdefault(seen, {})[intended] = cost
    return Costs(special=special)
