"""Making a model, and loading it. The store holds the numbered text, from which the estimate takes moments."""

import numpy as np

from unshelve_core.errors import TooFewLines
from unshelve_core.messages.language_models import LanguageModel, ModelSettings, TrainModel
from unshelve_core.messages.orthography import Orthography
from unshelve_core.page import Frozen
from unshelve_core.search.automaton import BOUNDARY
from unshelve_core.store import Store
from unshelve_core.text import Writing, writing_of
from unshelve_lexicon.dictionary.tables import Tables
from unshelve_lexicon.dictionary.terms import forms
from unshelve_lexicon.language.corpus import Corpus
from unshelve_lexicon.language.model import Model

_HELD_OUT_EVERY = 10
_WEIGHTS = np.linspace(0.05, 0.95, 19)
_USUAL_WEIGHT, _LEAST_HELD_OUT = 0.7, 10


class _Card(Frozen):
    model: LanguageModel
    orthography: Orthography


def _key(model_id: str, name: str) -> str:
    return f"language-models/{model_id}/{name}"


def train(store: Store, model_id: str, request: TrainModel, dictionary: Tables) -> LanguageModel:
    writing, listed, examples = writing_of(request.orthography), list[str](), dict[str, None]()
    for entry in dictionary.in_order():
        listed += forms(entry)
        examples |= dict.fromkeys(example.text for sense in entry.senses for example in sense.examples)
    corpus = Corpus.of([*request.texts, *examples], listed, writing)
    if not corpus.shown:
        raise TooFewLines("The project has no words yet. Digitize a book, import a dictionary, or send some text.")
    model = LanguageModel(
        id=model_id,
        settings=request.settings,
        tokens=int((corpus.text != BOUNDARY).sum()),
        words=len(corpus.shown),
        mutation_weight=_mutation_weight(corpus, writing, request.settings),
    )
    card = _Card(model=model, orthography=request.orthography).model_dump_json(indent=2).encode()
    for name, content in {**corpus.files(), "card.json": card}.items():
        store.put(_key(model_id, name), content)
    return model


def load(store: Store, model_id: str) -> Model:
    card = _Card.model_validate_json(store.get(_key(model_id, "card.json")))
    corpus = Corpus.from_files(*(store.get(_key(model_id, name)) for name in ("words.json", "text.npy")))
    return Model(corpus, writing_of(card.orthography), card.model.settings, card.model.mutation_weight)


def _mutation_weight(corpus: Corpus, writing: Writing, settings: ModelSettings) -> float:
    if not settings.mutations:
        return 0
    rest, held_out = corpus.split(_HELD_OUT_EVERY)
    if len(held_out) < _LEAST_HELD_OUT:
        return _USUAL_WEIGHT
    model = Model(rest, writing, settings, _USUAL_WEIGHT)
    plain, factored = model.components(model.grams([list(map(writing.key, words)) for words in held_out]))
    return round(float(max(_WEIGHTS, key=lambda weight: np.log((1 - weight) * plain + weight * factored).sum())), 2)
