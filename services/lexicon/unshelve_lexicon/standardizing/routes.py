"""The routes of standardizers."""

from functools import lru_cache, partial

from fastapi import APIRouter

from unshelve_core.messages import StoreId
from unshelve_core.messages.standardizing import (
    CompiledRules,
    Examples,
    Lesson,
    Pairs,
    PairTable,
    ReadPairs,
    Tuned,
    Words,
)
from unshelve_core.store import Store
from unshelve_lexicon.handover import received
from unshelve_lexicon.standardizing.learned import Learned, keep_examples, tune
from unshelve_lexicon.standardizing.pairs import read_pairs
from unshelve_lexicon.standardizing.rules import Rules, compile_rules


def standardizing_routes(store: Store) -> APIRouter:
    router = APIRouter(tags=["standardizing"])
    load_rules = lru_cache(maxsize=16)(partial(Rules, store))
    load_learned = lru_cache(maxsize=4)(partial(Learned, store))

    @router.post("/pairs/read")
    def read(request: ReadPairs) -> PairTable:
        return read_pairs(received(store, request.file), request.columns)

    @router.put("/standardizers/{standardizer_id}/rules")
    def put_rules(standardizer_id: StoreId, request: Pairs) -> CompiledRules:
        """Compiled rules are kept once loaded, so other rules need another id."""
        return compile_rules(store, standardizer_id, request.pairs)

    @router.post("/standardizers/{standardizer_id}/rules/convert")
    def apply_rules(standardizer_id: StoreId, request: Words) -> list[str]:
        return list(map(load_rules(standardizer_id).convert, request.words))

    @router.put("/standardizers/{standardizer_id}/learned")
    def put_examples(standardizer_id: StoreId, request: Examples) -> Lesson:
        return keep_examples(store, standardizer_id, request)

    @router.post("/standardizers/{standardizer_id}/learned/tune")
    def tune_choice(standardizer_id: StoreId, request: Words) -> Tuned:
        return tune(store, standardizer_id, request.guesses)

    @router.post("/standardizers/{standardizer_id}/learned/new-words")
    def new_words(standardizer_id: StoreId, request: Words) -> list[str]:
        return load_learned(standardizer_id).new_words(request.words)

    @router.post("/standardizers/{standardizer_id}/learned/convert")
    def apply_learned(standardizer_id: StoreId, request: Words) -> list[str]:
        return load_learned(standardizer_id).convert(request.words, request.guesses)

    return router
