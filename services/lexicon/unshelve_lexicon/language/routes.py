"""The routes of language models."""

from functools import lru_cache, partial
from typing import TYPE_CHECKING

from fastapi import APIRouter

from unshelve_core.messages import StoreId
from unshelve_core.messages.dictionary import StoredFile
from unshelve_core.messages.language_models import (
    ExportModel,
    LanguageModel,
    Misspelling,
    Prediction,
    Score,
    Text,
    TrainModel,
    Typed,
)
from unshelve_core.store import Store
from unshelve_lexicon.dictionary.shelf import Shelf
from unshelve_lexicon.handover import hand_over
from unshelve_lexicon.language import exports, prediction, training

if TYPE_CHECKING:
    from unshelve_lexicon.language.checker import Checker

_MOST_LOADED = 8


def language_routes(store: Store, shelf: Shelf) -> APIRouter:
    router = APIRouter(prefix="/language-models/{model_id}", tags=["language models"])
    load = lru_cache(maxsize=_MOST_LOADED)(partial(training.load, store))

    @lru_cache(maxsize=_MOST_LOADED)
    def checker(model_id: str) -> "Checker":
        from unshelve_lexicon.language.checker import Checker  # numba takes half a second to import.

        return Checker(load(model_id))

    @router.put("")
    def train(model_id: StoreId, request: TrainModel) -> LanguageModel:
        """A model is kept once loaded, so other texts need another id."""
        with shelf[request.dictionary].tables() as dictionary:
            return training.train(store, model_id, request, dictionary)

    @router.post("/score")
    def score(model_id: StoreId, request: Text) -> Score:
        return prediction.score(load(model_id), request.text)

    @router.post("/predict")
    def predict(model_id: StoreId, request: Typed) -> list[Prediction]:
        return prediction.predict(load(model_id), request.text, request.limit)

    @router.post("/check")
    def check(model_id: StoreId, request: Text) -> list[Misspelling]:
        return checker(model_id).check(request.text)

    @router.post("/export")
    def export(model_id: StoreId, request: ExportModel) -> StoredFile:
        return hand_over(store, exports.SUFFIXES[request.format], partial(exports.write, load(model_id), request))

    return router
