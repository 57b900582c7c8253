"""Serves an `edit` model."""

from collections.abc import Callable, Sequence

import numpy as np

from unshelve_core.inference import open_session
from unshelve_core.search.automaton import Floats, Ints, from_bytes
from unshelve_postcorrect.decoding import Change, Decoder, Reading, Search, Window, padded_length
from unshelve_postcorrect.edit.search import LabelTable, best_labels
from unshelve_postcorrect.vocabulary import Vocabulary

MODEL_FILE, HISTORY_FILE = "model.onnx", "history.safetensors"


class EditDecoder(Decoder):
    def __init__(self, vocabulary: Vocabulary, read_file: Callable[[str], bytes]) -> None:
        self._vocabulary = vocabulary
        self._table = LabelTable.of(vocabulary)
        self._history = from_bytes(read_file(HISTORY_FILE))
        self._session = open_session(read_file(MODEL_FILE))

    def decode_batch(self, windows: Sequence[Window], search: Search, count: int) -> list[list[Reading]]:
        texts = [window.text for window in windows]
        sources = self._vocabulary.encode(texts, padded_length(texts[0]))
        (probabilities,) = self._session.run(None, {"sources": sources})
        labels, scores = best_labels(sources, probabilities, self._table, self._history, *search, count)
        readings = [[Reading([], score) for score in row if score > -np.inf] for row in scores.tolist()]
        self._add_changes(readings, texts, labels, probabilities)
        return readings

    def _add_changes(
        self, readings: list[list[Reading]], texts: list[str], labels: Ints, probabilities: Floats
    ) -> None:
        rows, ranks, positions = np.nonzero(labels)
        chosen = labels[rows, ranks, positions]
        columns = (rows, ranks, positions, chosen, probabilities[rows, positions, chosen])
        for row, rank, position, label, confidence in zip(*(column.tolist() for column in columns), strict=True):
            piece = self._vocabulary.labels[label].apply(texts[row][position - 1] if position else "")
            readings[row][rank].changes.append(Change(position, piece, confidence))
