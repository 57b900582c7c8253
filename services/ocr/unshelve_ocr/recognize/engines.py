"""The engines that a request can name, loaded once each."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from unshelve_core.errors import NotInstalled, UnknownLanguage
from unshelve_core.messages.ocr import Reader
from unshelve_core.models import load_card, model_key
from unshelve_core.search.automaton import load_automaton
from unshelve_core.store import Store
from unshelve_core.strips import Pixels
from unshelve_ocr.recognize.decode import Decoder, Lexicon
from unshelve_ocr.recognize.reading import Engine, Reading, legibility
from unshelve_ocr.recognize.recognizer import Network, Recognizer, batcher_for
from unshelve_ocr.recognize.tesseract import Tesseract
from unshelve_ocr.shipped import BASE_FOLDER

_BASE_SUITS = 0.85


class Engines:
    def __init__(self, store: Store, cores: int) -> None:
        self._store = store
        network = Network(lambda name: (BASE_FOLDER / name).read_bytes())
        self.device = network.device
        self.batcher = batcher_for(self.device, cores)
        self.base = Recognizer("unshelve base", network, Decoder(network.alphabet), self.batcher)
        self._trained = lru_cache(maxsize=8)(self._load)

    def recognizer(self, reader: Reader) -> Recognizer:
        """The reader's own, or else the base model."""
        if reader.recognizer is None:
            return self.base
        return self._trained(reader.recognizer, reader.automaton, reader.lexicon_weight)

    def read(self, strips: Sequence[Pixels], reader: Reader) -> tuple[list[Reading], Engine]:
        """The readings, and the engine that made them."""
        engine = Tesseract(reader.language) if reader.engine == "tesseract" else self.recognizer(reader)
        readings = engine.read(strips)
        if reader.engine == "auto" and strips and (confidence := legibility(readings)) < _BASE_SUITS:
            with suppress(NotInstalled, UnknownLanguage):  # It is only a second opinion.
                tesseract = Tesseract(reader.language)
                if legibility(others := tesseract.read(strips)) > confidence:
                    return others, tesseract
        return readings, engine

    def _load(self, model: str, automaton: str | None, weight: float) -> Recognizer:
        network = Network(lambda name: self._store.get(model_key(model, name)))
        lexicon = Lexicon(load_automaton(self._store, automaton), weight) if automaton else None
        decoder = Decoder(network.alphabet, load_card(self._store, model).settings["doubt"], lexicon)
        return Recognizer(f"unshelve recognizer {model}", network, decoder, self.batcher)
