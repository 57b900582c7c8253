"""The postcorrect service's routes."""

from fastapi import FastAPI

from unshelve_core.messages.postcorrect import (
    Correction,
    CorrectLines,
    CorrectorRun,
    CorrectPage,
    PreparedPairs,
    PreparePairs,
)
from unshelve_core.page import LineText
from unshelve_core.runs.routes import run_routes
from unshelve_core.service import create_shell, internal_router
from unshelve_core.settings import Settings
from unshelve_core.store import Store
from unshelve_core.word_boxes import follow_edits
from unshelve_postcorrect.correction.model import load_model, search_of
from unshelve_postcorrect.pairs.prepare import prepare_pairs


def create_app() -> FastAPI:
    settings = Settings()
    store = Store.of(settings)
    router = internal_router(settings)
    router.include_router(run_routes(settings, {CorrectorRun: "unshelve_postcorrect.training.run:train_corrector"}))

    @router.post("/pairs/prepare", tags=["training"])
    def prepare(request: PreparePairs) -> PreparedPairs:
        """Pair OCR lines with their corrections, and hold some out."""
        return prepare_pairs(request)

    @router.post("/lines/correct", tags=["correction"])
    def correct_lines(request: CorrectLines) -> list[Correction]:
        """One correction for each line."""
        model, search = load_model(store, request.corrector.model), search_of(store, request.corrector)
        return model.correct(request.lines, search, request.second_sources, request.n_best)

    @router.post("/pages/correct", tags=["correction"])
    def correct_page(request: CorrectPage) -> list[LineText]:
        """The lines of a text layer, corrected, with word boxes that follow the edits."""
        corrections = correct_lines(CorrectLines(corrector=request.corrector, lines=[t.text for t in request.texts]))
        return [follow_edits(*pair, request.turn) for pair in zip(request.texts, corrections, strict=True)]

    app = create_shell("Unshelve postcorrect")
    app.include_router(router)
    return app
