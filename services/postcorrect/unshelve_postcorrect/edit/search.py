"""The expander for edit labels. A hypothesis's mode is its state in the n-gram model of labels, the history."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from unshelve_core.search.automaton import BOUNDARY, Automaton, Floats, Ints
from unshelve_core.search.beam import (
    HYPOTHESIS,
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
from unshelve_core.search.scorer import Hypothesis, follow
from unshelve_postcorrect.decoding import symbol_table
from unshelve_postcorrect.vocabulary import END, START, Vocabulary

_KEEP = 0
_EDIT_BONUS = 0.5
"""The network and the history each charge for an edit, which together is too much."""


class LabelTable(NamedTuple):
    keeps: NDArray[np.bool_]  # [labels]
    starts: Ints  # [labels + 1], into `ids`
    ids: Ints  # the characters that the labels write
    symbols: Ints  # [vocabulary]

    @classmethod
    def of(cls, vocabulary: Vocabulary) -> "LabelTable":
        texts = [label.text for label in vocabulary.labels]
        return cls(
            keeps=np.array([label.keeps for label in vocabulary.labels]),
            starts=np.cumsum([0, *map(len, texts)], dtype=np.int32),
            ids=np.array([vocabulary.ids[character] for character in "".join(texts)], np.int32),
            symbols=symbol_table(vocabulary),
        )


@compiled
def best_labels(
    sources: NDArray[np.int64],
    probabilities: Floats,
    table: LabelTable,
    history: Automaton,
    automaton: Automaton,
    weight: float,
    width: int,
    count: int,
) -> tuple[Ints, Floats]:
    """Labels [texts, count, positions] and scores [texts, count], which are -inf where there are fewer readings."""
    texts, positions, _ = probabilities.shape
    labels = np.zeros((texts, count, positions), np.int32)
    scores = np.full((texts, count), -math.inf, np.float32)
    beams = np.empty((positions + 1, width), HYPOTHESIS)
    candidates = np.empty(width * (MOST_CHOICES + 1), HYPOTHESIS)
    choices = np.empty(MOST_CHOICES + 1, np.int32)
    for text in range(texts):
        begin(beams[0, 0])
        step, size = 0, 1
        while sources[text, step] != END:
            beam, p_model = beams[step, :size], probabilities[text, step]
            offered = choices[: _choose_or_keep(p_model, choices)]
            made = _expand(beam, sources[text, step], p_model, offered, table, automaton, weight, candidates)
            _follow_history(candidates[:made], sources[text, step] * len(p_model), history)
            step += 1
            size = merge_and_prune(candidates[:made], beams[step])
        _end_history(beams[step, :size], history)
        end_line(automaton, weight, beams[step, :size])
        for rank in range(min(count, merge_and_prune(beams[step, :size].copy(), beams[step, :size]))):
            labels[text, rank, :step] = trace_back(beams[: step + 1], rank)["label"]
            scores[text, rank] = beams[step, rank].score
    return labels, scores


@compiled
def _follow_history(candidates: Hypotheses, first_symbol: int, history: Automaton) -> None:
    for child in candidates:
        child.mode, cost = follow(history, child.mode, first_symbol + child.label)
        child.score += _EDIT_BONUS * (child.label != _KEEP) - cost


@compiled
def _end_history(beam: Hypotheses, history: Automaton) -> None:
    for hypothesis in beam:
        hypothesis.score -= follow(history, hypothesis.mode, BOUNDARY)[1]
        hypothesis.mode = 0


@compiled
def _choose_or_keep(p_model: Floats, choices: Ints) -> int:
    """Keeping the character is always among the choices."""
    count = choose(p_model, choices)
    choices[count] = _KEEP
    return count if _KEEP in choices[:count] else count + 1


@compiled
def _expand(
    beam: Hypotheses,
    source: int,
    p_model: Floats,
    choices: Ints,
    table: LabelTable,
    automaton: Automaton,
    weight: float,
    candidates: Hypotheses,
) -> int:
    count = 0
    for label in choices:
        for parent in range(len(beam)):
            child = branch(beam, parent, label, candidates, count)
            _apply(child, source, max(p_model[label], 1e-9), table, automaton, weight)
            count += 1
    return count


@compiled
def _apply(
    child: Hypothesis, source: int, p_model: float, table: LabelTable, automaton: Automaton, weight: float
) -> None:
    """The label's probability goes with its first character. Any further ones follow for certain."""
    written = table.ids[table.starts[child.label] : table.starts[child.label + 1]]
    if table.keeps[child.label] and source != START:
        write(automaton, weight, child, source, table.symbols[source], p_model)
        p_model = 1.0
    elif not len(written):
        write_nothing(child, p_model)
    for character in written:
        write(automaton, weight, child, character, table.symbols[character], p_model)
        p_model = 1.0
