"""Judging a model on held-out lines, exactly as it will be served, and choosing λ."""

from collections.abc import Callable, Sequence

from unshelve_core.error_rates import ErrorRates, error_rates
from unshelve_core.messages.postcorrect import Pair
from unshelve_core.search.automaton import LEXICON_WEIGHTS, Automaton
from unshelve_postcorrect.correction.model import Model
from unshelve_postcorrect.decoding import Search

_USUAL_WEIGHT = 0.65


def evaluate(model: Model, pairs: Sequence[Pair], search: Search) -> ErrorRates:
    corrections = model.correct([pair.source for pair in pairs], search, [pair.second_source for pair in pairs])
    return error_rates((correction.text, pair.target) for correction, pair in zip(corrections, pairs, strict=True))


def tune(
    model: Model, held_out: Sequence[Pair], automaton: Automaton | None, has_time: Callable[[], bool]
) -> dict[float, ErrorRates]:
    """The error rates at λ = 0, and at each greater λ while there is time and the errors have not clearly risen."""
    rates = {0.0: evaluate(model, held_out, Search())}
    for weight in LEXICON_WEIGHTS[1:]:
        if automaton is None or not has_time():
            break
        rates[weight] = evaluate(model, held_out, Search(automaton, weight))
        if rates[weight].is_clearly_worse(min(rates.values(), key=lambda each: each.cer)):
            break
    return rates


def best_weight(rates: dict[float, ErrorRates]) -> float:
    """A few held-out lines say little, so a λ far from the usual one must win by more than luck would."""
    cost = 2 * rates[0].luck
    return min(rates, key=lambda weight: (rates[weight].character_errors + cost * abs(weight - _USUAL_WEIGHT), weight))
