"""The expander for a decoder that writes one character a step.

A beam has one place more than its width. That last place always holds the line as it is, so leaving it alone is a
candidate however the others fare.
"""

import math

import numpy as np
from numpy.typing import NDArray

from unshelve_core.search.automaton import Automaton, Floats, Ints
from unshelve_core.search.beam import (
    HYPOTHESIS,
    MOST_CHOICES,
    Hypotheses,
    begin,
    branch,
    choose,
    merge_and_prune,
    write,
)
from unshelve_core.search.compiled import compiled
from unshelve_postcorrect.vocabulary import END, PADDING, START

ENDED = 1
"""The mode of a hypothesis that has written the end of its line. It goes on with `PADDING`, at no cost."""


@compiled
def begin_beams(beams: Hypotheses) -> None:
    """`beams` is [texts, width + 1]. An empty place has the score -inf."""
    for beam in beams:
        for place in range(len(beam)):
            begin(beam[place])
            beam[place].label = START
            if 0 < place < len(beam) - 1:
                beam[place].score = -math.inf


@compiled
def step_beams(
    beams: Hypotheses,
    probabilities: Floats,
    unchanged: NDArray[np.int64],
    symbols: Ints,
    automaton: Automaton,
    weight: float,
) -> Hypotheses:
    """The next beams. `probabilities` is [texts, width + 1, characters], and `unchanged` each source's next id."""
    width = beams.shape[1] - 1
    following = beams.copy()
    candidates = np.empty(width * MOST_CHOICES, HYPOTHESIS)
    for text in range(len(beams)):
        beam = beams[text]
        count = _expand(beam[:width], probabilities[text], symbols, automaton, weight, candidates)
        for empty in following[text, merge_and_prune(candidates[:count], following[text, :width]) : width]:
            empty.score = -math.inf
        alone = branch(beam, width, unchanged[text], following[text], width)
        if alone.label != PADDING:
            p_model = max(probabilities[text, width, alone.label], 1e-9)
            write(automaton, weight, alone, alone.label, symbols[alone.label], p_model)
            alone.mode = ENDED if alone.label == END else 0
    return following


@compiled
def _expand(
    beam: Hypotheses, probabilities: Floats, symbols: Ints, automaton: Automaton, weight: float, candidates: Hypotheses
) -> int:
    count, choices = 0, np.empty(MOST_CHOICES, np.int32)
    for parent in range(len(beam)):
        if beam[parent].score == -math.inf:
            break
        if beam[parent].mode == ENDED:
            branch(beam, parent, PADDING, candidates, count)
            count += 1
            continue
        p_model = probabilities[parent]
        p_model[PADDING] = p_model[START] = 0
        for label in choices[: choose(p_model, choices)]:
            child = branch(beam, parent, label, candidates, count)
            write(automaton, weight, child, label, symbols[label], p_model[label])
            child.mode = ENDED if label == END else 0
            count += 1
    return count
