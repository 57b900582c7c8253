"""The expander for a line recognizer's frames."""

from collections.abc import Sequence

import numpy as np

from unshelve_core.search.automaton import BOUNDARY, NO_AUTOMATON, Automaton, Floats, Ints, symbols_of
from unshelve_core.search.beam import (
    HYPOTHESIS,
    LEAST_PROBABILITY,
    MOST_CHOICES,
    Hypotheses,
    begin,
    branch,
    choose,
    end_line,
    merge_and_prune,
    trace_back,
    write,
    write_nothing,
)
from unshelve_core.search.compiled import compiled

BLANK = 0


class CtcSearch:
    """Prefix beam search over one alphabet of NFD code points: class 0 is the blank, class i is `alphabet[i - 1]`."""

    def __init__(
        self, alphabet: Sequence[str], automaton: Automaton | None = None, lexicon_weight: float = 0, beam: int = 8
    ) -> None:
        self._symbols = np.insert(symbols_of(alphabet), BLANK, BOUNDARY)
        self._automaton = automaton or NO_AUTOMATON
        self._weight = float(lexicon_weight if automaton else 0)
        self._width = beam

    def best(self, probabilities: Floats) -> tuple[Ints, Ints]:
        """The classes of the best text for [frames, classes] in reading order, and the first frame of each."""
        if probabilities.shape[1] != len(self._symbols):
            raise ValueError(f"{probabilities.shape[1]} classes do not fit {len(self._symbols) - 1} letters and blank.")
        frames = np.require(probabilities, np.float32, ["C", "W"])
        path = _best_path(frames, self._symbols, self._automaton, self._weight, self._width)
        starts = np.flatnonzero((path != BLANK) & (np.diff(path, prepend=BLANK) != 0)).astype(np.int32)
        return path[starts], starts


@compiled
def _best_path(frames: Floats, symbols: Ints, automaton: Automaton, weight: float, width: int) -> Ints:
    """A class for each frame. A hypothesis's mode is its last class, since a repeat of that writes nothing."""
    beams = np.empty((len(frames) + 1, width), HYPOTHESIS)
    candidates = np.empty(width * MOST_CHOICES, HYPOTHESIS)
    choices = np.empty(MOST_CHOICES, np.int32)
    searched = np.zeros(len(frames), np.bool_)
    begin(beams[0, 0])
    step, size, after_blank = 0, 1, True
    for index in range(len(frames)):
        is_blank = frames[index, BLANK] > 1 - LEAST_PROBABILITY
        if not (is_blank and after_blank):  # Most frames only go on with a gap, and change nothing.
            offered = choices[: choose(frames[index], choices)]
            count = _expand(beams[step, :size], frames[index], offered, symbols, automaton, weight, candidates)
            step += 1
            size = merge_and_prune(candidates[:count], beams[step])
            searched[index] = True
        after_blank = is_blank
    last = beams[step, :size]
    end_line(automaton, weight, last)
    for hypothesis in last:
        hypothesis.mode = BLANK
    merge_and_prune(last.copy(), last[:1])
    path = np.full(len(frames), BLANK, np.int32)
    path[searched] = trace_back(beams[: step + 1], 0)["label"]
    return path


@compiled
def _expand(
    beam: Hypotheses,
    frame: Floats,
    choices: Ints,
    symbols: Ints,
    automaton: Automaton,
    weight: float,
    candidates: Hypotheses,
) -> int:
    count = 0
    for parent in range(len(beam)):
        for label in choices:
            child = branch(beam, parent, label, candidates, count)
            count += 1
            if label == BLANK or label == child.mode:
                write_nothing(child, frame[label])
            else:
                write(automaton, weight, child, label, symbols[label], frame[label])
            child.mode = label
    return count
