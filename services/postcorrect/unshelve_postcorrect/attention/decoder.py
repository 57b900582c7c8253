"""Serves an `attention` model."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from unshelve_core.alignment import align
from unshelve_core.inference import open_session
from unshelve_core.search.beam import HYPOTHESIS, Hypotheses, trace_back
from unshelve_postcorrect.attention.search import ENDED, begin_beams, step_beams
from unshelve_postcorrect.decoding import Change, Decoder, Reading, Search, Window, padded_length, symbol_table
from unshelve_postcorrect.vocabulary import FIRST_CHARACTER, Vocabulary

ENCODER_FILE, STEP_FILE = "encoder.onnx", "step.onnx"
MEMORY = [("source", "keys", "values"), ("second_source", "second_keys", "second_values")]
STATE = ("hidden", "cell", "attention", "coverage")
_UNKNOWN = "\uffff"

Arrays = dict[str, NDArray[Any]]


class AttentionDecoder(Decoder):
    def __init__(self, vocabulary: Vocabulary, read_file: Callable[[str], bytes]) -> None:
        self._vocabulary = vocabulary
        self._symbols = symbol_table(vocabulary)
        self._texts = ["", _UNKNOWN, "", "", *vocabulary.characters]
        self._encoder, self._step = open_session(read_file(ENCODER_FILE)), open_session(read_file(STEP_FILE))
        self._state_size = next(each.shape[2] for each in self._step.get_inputs() if each.name == "hidden")

    def decode_batch(self, windows: Sequence[Window], search: Search, count: int) -> list[list[Reading]]:
        memory = self._remember(windows)
        history = self._search(memory, search)
        return [self._readings(window.text, history[row], count) for row, window in enumerate(windows)]

    def _remember(self, windows: Sequence[Window]) -> Arrays:
        sources = {
            each.name: self._vocabulary.encode(texts, padded_length(texts[0]))
            for each, texts in zip(self._encoder.get_inputs(), zip(*windows, strict=True), strict=False)
        }
        names = [each.name for each in self._encoder.get_outputs()]
        return sources | dict(zip(names, self._encoder.run(names, sources), strict=True))

    def _search(self, memory: Arrays, search: Search) -> Hypotheses:
        """Every beam of every step: [texts, steps + 1, width + 1]."""
        texts, positions = memory["source"].shape
        unchanged = np.pad(memory["source"], ((0, 0), (0, 8 + positions // 4))).T.copy()
        beams = [np.empty((texts, search.width + 1), HYPOTHESIS)]
        begin_beams(beams[0])
        state = self._first_state(beams[0].shape, positions)
        rows = np.arange(texts)[:, None]
        for ids in unchanged[1:]:
            written = beams[-1]["label"].astype(np.int64)
            probabilities, *following = self._step.run(None, {"written": written, **state, **memory})
            beam = step_beams(beams[-1], probabilities, ids, self._symbols, search.automaton, search.weight)
            beams.append(beam)
            if ((beam["mode"] == ENDED) | (beam["score"] == -np.inf)).all():
                break
            state = {name: array[rows, beam["parent"]] for name, array in zip(STATE, following, strict=True)}
        return np.stack(beams, 1, dtype=HYPOTHESIS)

    def _first_state(self, shape: tuple[int, ...], positions: int) -> Arrays:
        sizes = (self._state_size, self._state_size, positions, positions)
        state = {name: np.zeros((*shape, size), np.float32) for name, size in zip(STATE, sizes, strict=True)}
        state["attention"][..., 0] = 1
        return state

    def _readings(self, source: str, beams: Hypotheses, count: int) -> list[Reading]:
        """A hypothesis that never ended is no reading. The unchanged line always ends."""
        last = beams[-1]
        ended = np.flatnonzero((last["mode"] == ENDED) & (last["score"] > -np.inf)).tolist()
        best_first = {
            int(last["text"][place]): place for place in sorted(ended, key=lambda place: last["score"][place])
        }
        places = sorted(best_first.values(), key=lambda place: -last["score"][place])[:count]
        return [
            Reading(self._changes(source, trace_back(beams, place)), float(last["score"][place])) for place in places
        ]

    def _changes(self, source: str, path: Hypotheses) -> list[Change]:
        """A change is as sure as the least sure step that wrote it, or that passed over what it deletes."""
        known = "".join(each if self._vocabulary.ids.get(each, 0) >= FIRST_CHARACTER else _UNKNOWN for each in source)
        output = "".join(self._texts[label] for label in path["label"].tolist())
        gains = np.diff(path["score"], prepend=0).tolist()
        changes, written = [], 0
        for position, (character, piece) in enumerate(zip(["", *known], align(known, output), strict=True)):
            if piece != character and _UNKNOWN not in piece:
                confidence = math.exp(min(0, *gains[written : written + max(len(piece), 1)]))
                changes.append(Change(position, piece, confidence))
            written += len(piece)
        return changes
