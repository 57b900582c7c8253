"""A trained corrector, ready to correct lines."""

import pkgutil
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import islice

from unshelve_core.errors import InvalidInput
from unshelve_core.messages.postcorrect import Alternative, Architecture, Correction, Corrector
from unshelve_core.models import load_card, model_key
from unshelve_core.search.automaton import load_automaton
from unshelve_core.store import Store
from unshelve_core.text import nfd, tidy
from unshelve_postcorrect.correction import windows
from unshelve_postcorrect.correction.guards import Guards
from unshelve_postcorrect.correction.line import SourceLine, apply_edits
from unshelve_postcorrect.decoding import Decoder, Reading, Search, Window
from unshelve_postcorrect.vocabulary import Vocabulary

MODEL_KIND = "corrector"
VOCABULARY_FILE = "vocabulary.json"
_DECODERS = {
    "edit": "unshelve_postcorrect.edit.decoder:EditDecoder",
    "attention": "unshelve_postcorrect.attention.decoder:AttentionDecoder",
}


class Model:
    def __init__(self, architecture: Architecture, read_file: Callable[[str], bytes]) -> None:
        vocabulary = Vocabulary.model_validate_json(read_file(VOCABULARY_FILE))
        self._decoder: Decoder = pkgutil.resolve_name(_DECODERS[architecture])(vocabulary, read_file)
        self._guards = Guards(vocabulary)

    def correct(
        self, lines: Sequence[str], search: Search, second_sources: Sequence[str] = (), n_best: int = 0
    ) -> list[Correction]:
        """One correction for each line, which does not depend on the other lines."""
        sources = [SourceLine(line) for line in lines]
        seconds = [nfd(tidy(second)) for second in second_sources] or [""] * len(lines)
        parts = [windows.split(Window(line.characters, second)) for line, second in zip(sources, seconds, strict=True)]
        count = max(n_best, 1)
        search = search._replace(width=max(search.width, count))
        decoded = iter(self._decoder.decode([part.window for line in parts for part in line], search, count))
        return [
            self._correction(line, windows.join(line_parts, list(islice(decoded, len(line_parts))), count), n_best)
            for line, line_parts in zip(sources, parts, strict=True)
        ]

    def _correction(self, line: SourceLine, readings: list[Reading], n_best: int) -> Correction:
        protected = self._guards.protected(line.text) if any(reading.changes for reading in readings) else set()
        edits = [line.edits(reading.changes, protected) for reading in readings]
        scores: dict[str, float] = {}
        for reading, reading_edits in zip(readings, edits, strict=True):
            scores.setdefault(apply_edits(line.text, reading_edits), reading.score)
        best = [Alternative(text=text, score=score) for text, score in scores.items()] if n_best else []
        return Correction(text=next(iter(scores)), edits=edits[0], n_best=best)


@lru_cache(maxsize=8)
def load_model(store: Store, model_id: str) -> Model:
    card = load_card(store, model_id)
    if card.kind != MODEL_KIND:
        raise InvalidInput(f"The model {model_id} is a {card.kind}, not a corrector.")
    return Model(card.settings["architecture"], lambda name: store.get(model_key(model_id, name)))


def search_of(store: Store, corrector: Corrector) -> Search:
    if corrector.automaton is None or not corrector.lexicon_weight:
        return Search(width=corrector.beam)
    return Search(load_automaton(store, corrector.automaton), corrector.lexicon_weight, corrector.beam)
