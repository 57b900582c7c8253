"""The synth service's routes."""

from fastapi import FastAPI

from unshelve_core.messages.noise import NoiseRun
from unshelve_core.messages.synth import RenderRun
from unshelve_core.runs.routes import run_routes
from unshelve_core.service import create_shell, internal_router
from unshelve_core.settings import Settings

_RUNS = {RenderRun: "unshelve_synth.lines.run:render_lines", NoiseRun: "unshelve_synth.noise.run:make_pairs"}


def create_app() -> FastAPI:
    settings = Settings()
    router = internal_router(settings)
    router.include_router(run_routes(settings, _RUNS))
    app = create_shell("Unshelve synth")
    app.include_router(router)
    return app
