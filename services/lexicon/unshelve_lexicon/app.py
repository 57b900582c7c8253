"""The lexicon service's routes."""

from functools import lru_cache, partial

from fastapi import FastAPI

from unshelve_core.messages import StoreId
from unshelve_core.messages.lexicon import AutomatonInfo, CompileAutomaton, LookUp, WordEntry
from unshelve_core.service import create_shell, internal_router
from unshelve_core.settings import Settings
from unshelve_core.store import Store
from unshelve_lexicon.automata import create_automaton
from unshelve_lexicon.counts import WordCounts
from unshelve_lexicon.dictionary.routes import dictionary_routes
from unshelve_lexicon.dictionary.shelf import Shelf
from unshelve_lexicon.language.routes import language_routes
from unshelve_lexicon.standardizing.routes import standardizing_routes


def create_app() -> FastAPI:
    settings = Settings()
    store = Store.of(settings)
    load_counts = lru_cache(maxsize=8)(partial(WordCounts.load, store))
    router, shelf = internal_router(settings), Shelf(settings.home)
    router.include_router(dictionary_routes(store, shelf))
    router.include_router(standardizing_routes(store))
    router.include_router(language_routes(store, shelf))

    @router.put("/automata/{automaton_id}", tags=["automata"])
    def put_automaton(automaton_id: StoreId, request: CompileAutomaton) -> AutomatonInfo:
        """Count words and compile them. Decoders keep what they have loaded, so other texts need another id."""
        return create_automaton(store, automaton_id, request)

    @router.post("/automata/{automaton_id}/look-up", tags=["automata"])
    def look_up(automaton_id: StoreId, request: LookUp) -> list[WordEntry]:
        """The count and probability of each word, whatever its case and Unicode form."""
        counts = load_counts(automaton_id)
        return [counts.look_up(word) for word in request.words]

    app = create_shell("Unshelve lexicon")
    app.include_router(router)
    return app
