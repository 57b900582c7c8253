"""How an OCR engine misreads each grapheme, learned from its readings and their truth."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import accumulate
from random import Random
from typing import NamedTuple

from unshelve_core.alignment import align
from unshelve_core.messages.postcorrect import Pair
from unshelve_core.text import graphemes, tidy

_EDGE = ""
"""Stands before and after a line. What the engine adds at a line's start is its reading of the first edge."""
_CONTEXT_DOUBT = 12.0
"""A context must be seen this often to count as much as the grapheme does anywhere."""
_GRAPHEME_DOUBT = 0.5
_SLIP_RATE = 0.1
"""Slips that the pairs do not show, as a share of the engine's error rate."""

Context = tuple[str | None, str, str | None]
"""A grapheme between its neighbours; None is any neighbour."""


class _Misreadings(NamedTuple):
    probability: float
    readings: list[str]
    cumulative_weights: list[float]


class Confusions:
    def __init__(self, pairs: Iterable[Pair]) -> None:
        self._counts: dict[Context, Counter[str]] = defaultdict(Counter)
        self._misreadings: dict[Context, _Misreadings] = {}
        errors: Counter[str] = Counter()
        length = 0
        for pair in pairs:
            truth = graphemes(tidy(pair.target))
            length += len(truth) + 1
            readings = align(truth, graphemes(tidy(pair.source)))
            for (before, grapheme, after), reading in zip(_contexts(truth), readings, strict=True):
                for context in ((None, grapheme, None), (before, grapheme, None), (None, grapheme, after)):
                    self._counts[context][reading] += 1
                if reading != grapheme:
                    errors.update(graphemes(reading))
        self._error_rate = min(errors.total() / max(length, 1), 0.2)
        self._slips = list(errors.elements())

    def corrupt(self, line: str, rng: Random, odds: float = 1) -> str:
        """A reading of a clean line. `odds` multiplies the odds of every error."""
        readings = []
        slip_rate = _SLIP_RATE * self._error_rate * odds
        for context in _contexts(graphemes(line)):
            probability, misreadings, weights = self._misreadings.get(context) or self._estimate(context)
            draw = rng.random()
            if draw * (1 - probability + probability * odds) < probability * odds:
                readings.append(rng.choices(misreadings, cum_weights=weights)[0])
            else:
                readings.append(self._slip(context[1], rng) if draw > 1 - slip_rate else context[1])
        return "".join(readings)

    def _slip(self, grapheme: str, rng: Random) -> str:
        stray = rng.choice(self._slips)
        return rng.choice((stray, grapheme + stray, stray + grapheme))

    def _estimate(self, context: Context) -> _Misreadings:
        """The readings of the grapheme anywhere, drawn towards those seen beside either of these neighbours."""
        before, grapheme, after = context
        anywhere = self._counts[None, grapheme, None]
        beside = self._counts[before, grapheme, None] + self._counts[None, grapheme, after]
        prior = _CONTEXT_DOUBT / (anywhere.total() + _GRAPHEME_DOUBT)
        weights = {
            reading: beside[reading] + prior * count for reading, count in anywhere.items() if reading != grapheme
        }
        probability = sum(weights.values()) / (beside.total() + _CONTEXT_DOUBT)
        self._misreadings[context] = _Misreadings(probability, list(weights), list(accumulate(weights.values())))
        return self._misreadings[context]


def _contexts(line: list[str]) -> Iterable[tuple[str, str, str]]:
    return zip([_EDGE, _EDGE, *line], [_EDGE, *line], [*line, _EDGE], strict=False)
