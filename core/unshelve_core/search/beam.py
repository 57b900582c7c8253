"""Hypotheses as plain records, and the steps that every expander shares: write, merge and prune, trace back."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from unshelve_core.search.automaton import BOUNDARY, Automaton, Floats, Ints
from unshelve_core.search.compiled import compiled
from unshelve_core.search.scorer import NEUTRAL, Hypothesis, advance, begin_word, interpolate

HYPOTHESIS = np.dtype(
    [
        ("score", np.float64),  # a log probability
        ("text", np.int64),  # a hash of what it has written
        ("mode", np.int32),  # whatever else sets its future apart; equal texts in equal modes merge
        ("parent", np.int32),  # its place in the previous beam
        ("label", np.int32),  # the model's choice that led here
        ("known", np.int32),  # its state and cost on each of the automaton's two paths
        ("unknown", np.int32),
        ("known_cost", np.float32),
        ("unknown_cost", np.float32),
    ],
    align=True,
)
Hypotheses = NDArray[Any]

LEAST_PROBABILITY = 0.001
MOST_CHOICES = 8
"""Of a model's choices at one step, only so many are tried, and only those that it finds that likely."""
_MARGIN = 7.0
"""A hypothesis this far behind the best is dropped, even if the beam has room."""


@compiled
def begin(hypothesis: Hypothesis) -> None:
    hypothesis.score, hypothesis.text = 0, 1
    hypothesis.mode = hypothesis.parent = hypothesis.label = 0
    begin_word(hypothesis)


@compiled
def choose(probabilities: Floats, choices: Ints) -> int:
    """Write the labels that are worth a try to `choices`, likeliest first, and return their number: at least 1."""
    count, left = 0, 1.0
    for label in range(len(probabilities)):
        if probabilities[label] >= LEAST_PROBABILITY:
            place = count
            while place and probabilities[choices[place - 1]] < probabilities[label]:
                if place < MOST_CHOICES:
                    choices[place] = choices[place - 1]
                place -= 1
            if place < MOST_CHOICES:
                choices[place] = label
            count, left = min(count + 1, MOST_CHOICES), left - probabilities[label]
            if left < LEAST_PROBABILITY:
                break
    if not count:
        choices[0] = probabilities.argmax()
    return max(count, 1)


@compiled
def branch(beam: Hypotheses, parent: int, label: int, candidates: Hypotheses, place: int) -> Hypothesis:
    """Put a copy of `beam[parent]` among the candidates, and return it."""
    candidates[place] = beam[parent]
    child = candidates[place]
    child.parent, child.label = parent, label
    return child


@compiled
def write(automaton: Automaton, weight: float, hypothesis: Hypothesis, code: int, symbol: int, p_model: float) -> None:
    """Add one character, which the expander knows as `code` and the automaton as `symbol`."""
    hypothesis.text = hypothesis.text * 1_000_003 + code
    p_automaton = advance(automaton, hypothesis, symbol) if weight else NEUTRAL
    hypothesis.score += interpolate(p_model, p_automaton, weight)


@compiled
def write_nothing(hypothesis: Hypothesis, p_model: float) -> None:
    hypothesis.score += math.log(p_model)


@compiled
def end_line(automaton: Automaton, weight: float, beam: Hypotheses) -> None:
    for hypothesis in beam:
        write(automaton, weight, hypothesis, 0, BOUNDARY, 1.0)


@compiled
def merge_and_prune(candidates: Hypotheses, beam: Hypotheses) -> int:
    """Fill `beam` with the best candidates, best first, and return their number. The candidates are used up."""
    _merge(candidates)
    for size in range(len(beam)):
        best = 0
        for place in range(1, len(candidates)):
            if candidates[place].score > candidates[best].score:
                best = place
        if size and not candidates[best].score > beam[0].score - _MARGIN:
            return size
        beam[size] = candidates[best]
        candidates[best].score = -math.inf
    return len(beam)


@compiled
def _merge(candidates: Hypotheses) -> None:
    """Ways to the same text add up their probabilities, under the history of the likelier way."""
    for later in range(1, len(candidates)):
        for earlier in range(later):
            one, other = candidates[earlier], candidates[later]
            if one.text == other.text and one.mode == other.mode:
                total = np.logaddexp(one.score, other.score)
                if other.score > one.score:
                    candidates[earlier] = other
                one.score, other.score = total, -math.inf
                break


@compiled
def trace_back(beams: Hypotheses, place: int) -> Hypotheses:
    """The hypotheses that led to `beams[-1, place]`: one from each beam of `beams` [steps + 1, width] but the first."""
    path = np.empty(len(beams) - 1, HYPOTHESIS)
    for step in range(len(beams) - 1, 0, -1):
        path[step - 1] = beams[step, place]
        place = beams[step, place].parent
    return path
