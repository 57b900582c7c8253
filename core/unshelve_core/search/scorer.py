"""Follows the automaton through a hypothesis, and interpolates its probabilities with a model's (sections 5.3, 5.4)."""

import math
from typing import Any

from unshelve_core.search.automaton import BOUNDARY, HYPHEN, KNOWN_START, NO_STATE, UNKNOWN_START, Automaton
from unshelve_core.search.compiled import compiled

Hypothesis = Any
"""A record of `beam.HYPOTHESIS`."""

NEUTRAL = 0.2
"""About what the automaton gives an ordinary character. It stands wherever the automaton has no opinion."""


@compiled
def follow(automaton: Automaton, state: int, symbol: int) -> tuple[int, float]:
    """The state that a symbol leads to, and its cost."""
    cost = 0.0
    while True:
        low, end = automaton.first_arcs[state], automaton.first_arcs[state + 1]
        high = end
        while low < high:
            middle = (low + high) >> 1
            if automaton.symbols[middle] < symbol:
                low = middle + 1
            else:
                high = middle
        if low < end and automaton.symbols[low] == symbol:
            return automaton.targets[low], cost + automaton.costs[low]
        cost += automaton.backoff_costs[state]
        if automaton.backoffs[state] == NO_STATE:
            return state, cost
        state = automaton.backoffs[state]


@compiled
def begin_word(hypothesis: Hypothesis) -> None:
    hypothesis.known, hypothesis.unknown = KNOWN_START, UNKNOWN_START
    hypothesis.known_cost = hypothesis.unknown_cost = 0


@compiled
def advance(automaton: Automaton, hypothesis: Hypothesis, symbol: int) -> float:
    """Read one symbol along both paths, and return the probability that it adds to the better path."""
    if symbol < 0:
        joins = follow(automaton, hypothesis.known, -symbol)[1] + hypothesis.known_cost < math.inf
        symbol = -symbol if joins else BOUNDARY
    if symbol > HYPHEN:
        return _read(automaton, hypothesis, symbol)
    if hypothesis.unknown == UNKNOWN_START:
        return NEUTRAL  # Numbers and punctuation between words are not the automaton's subject.
    probability = _read(automaton, hypothesis, BOUNDARY)
    begin_word(hypothesis)
    return max(probability, NEUTRAL) if symbol == HYPHEN else probability


@compiled
def _read(automaton: Automaton, hypothesis: Hypothesis, symbol: int) -> float:
    """Equation 2. The two costs are kept relative to the lower one."""
    hypothesis.known, known_cost = follow(automaton, hypothesis.known, symbol)
    hypothesis.unknown, unknown_cost = follow(automaton, hypothesis.unknown, symbol)
    known_cost += hypothesis.known_cost
    unknown_cost += hypothesis.unknown_cost
    best = min(known_cost, unknown_cost)
    hypothesis.known_cost, hypothesis.unknown_cost = known_cost - best, unknown_cost - best
    return math.exp(-best)


@compiled
def interpolate(p_model: float, p_automaton: float, weight: float) -> float:
    """Equation 3, as a log probability: p = (1 - λ)·p_model + λ·p_wfsa.

    The paper's p_wfsa is the automaton's probability alone, which is blind to the input and lifts even what the model
    has ruled out. Here it is the model's probability, reweighted by how the automaton's compares with `NEUTRAL`. So an
    ordinary character costs nothing, and there is no gain in dropping it; a strange one costs log(1 - λ) at most.
    """
    p_wfsa = p_model * p_automaton / NEUTRAL
    return math.log((1 - weight) * p_model + weight * p_wfsa)
