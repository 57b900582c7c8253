"""The determinized, minimized automaton of known words (sections 5.2 and 5.3)."""

import math
from collections.abc import Mapping
from typing import Any

from rapidfuzz.distance import Prefix

from unshelve_core.search.automaton import BOUNDARY, State
from unshelve_lexicon.openfst import load_pynini
from unshelve_lexicon.smoothing import Spelling

_DELTA = 1e-7
"""Weights this close are equal. OpenFst's default would move a word's probability by a thousandth."""


def known_word_states(probabilities: Mapping[Spelling, float]) -> list[State]:
    """States in which the path of each word and a boundary has that word's probability. The start is state 0.

    Minimization pushes weights towards the start. It does so in the log semiring, so that an arc's weight is the
    probability of its symbol given the word so far, which is what a model's probability can be interpolated with.
    """
    pynini = load_pynini()
    acceptor = _word_paths(pynini, probabilities).minimize(delta=_DELTA)
    acceptor.rmepsilon().topsort()
    return [
        State({arc.ilabel - 1: (arc.nextstate, _cost(acceptor, arc)) for arc in acceptor.arcs(state)})
        for state in acceptor.states()
    ]


def _word_paths(pynini: Any, probabilities: Mapping[Spelling, float]) -> Any:
    """Figure 2a's path for each word, with beginnings shared, which is to say determinized.

    A label is its symbol plus 1, since OpenFst reads 0 as ε.
    """
    acceptor, free = pynini.Fst("log64"), pynini.Weight.one("log64")
    states, last = [acceptor.add_state()], Spelling()
    acceptor.set_start(states[0])
    for word in sorted(probabilities):
        shared = Prefix.similarity(last, word)
        del states[shared + 1 :]
        for symbol in (*word[shared:], BOUNDARY):
            states.append(acceptor.add_state())
            acceptor.add_arc(states[-2], pynini.Arc(symbol + 1, symbol + 1, free, states[-1]))
        acceptor.set_final(states[-1], pynini.Weight("log64", -math.log(probabilities[word])))
        last = word
    return acceptor


def _cost(acceptor: Any, arc: Any) -> float:
    ends_word = arc.ilabel - 1 == BOUNDARY
    return float(arc.weight) + (float(acceptor.final(arc.nextstate)) if ends_word else 0)
