"""The ocr service's routes."""

import threading
import time

from fastapi import FastAPI

from unshelve_core.images import page_sizes
from unshelve_core.messages.ocr import (
    AlignRun,
    HeldOutReading,
    Language,
    PageReading,
    ReadHeldOut,
    ReadPage,
    RecognizerRun,
    Scan,
    ScanInfo,
)
from unshelve_core.runs.routes import run_routes
from unshelve_core.service import create_shell, internal_router
from unshelve_core.settings import Settings
from unshelve_core.store import Store
from unshelve_core.strips import load_samples
from unshelve_ocr.ground_truth import held_out_key
from unshelve_ocr.pages import PageReader
from unshelve_ocr.recognize.tesseract import Tesseract

_RUNS = {AlignRun: "unshelve_ocr.align.run:align_pages", RecognizerRun: "unshelve_ocr.train.run:train_recognizer"}


def create_app() -> FastAPI:
    settings = Settings()
    store = Store.of(settings)
    pages = PageReader(store, settings.cores)
    slots = threading.Semaphore(settings.cores)  # More pages at once would only cost memory.
    router = internal_router(settings)

    @router.post("/scans/inspect")
    def inspect_scan(scan: Scan) -> ScanInfo:
        """Count and measure a file's pages."""
        return ScanInfo(sizes=page_sizes(store.path(scan.key), scan.name))

    @router.get("/languages/{name:path}")
    def get_language(name: str) -> Language:
        """Check that Tesseract has this model, and list what it can output."""
        return Language(name=name, alphabet=Tesseract(name).alphabet())

    @router.post("/pages/read")
    def read_page(request: ReadPage) -> PageReading:
        """Find a page's lines, unless they are given, and read them."""
        with slots:
            return pages.read(request.page, request.reader)

    @router.post("/held-out/read")
    def read_held_out(request: ReadHeldOut) -> HeldOutReading:
        """Read the lines that an alignment held out, to compare readers."""
        strips = [sample.strip for sample in load_samples(store, held_out_key(request.ground_truth))]
        with slots:
            started = time.perf_counter()
            readings, _ = pages.engines.read(strips, request.reader)
        return HeldOutReading(texts=[reading.text for reading in readings], seconds=time.perf_counter() - started)

    router.include_router(run_routes(settings, _RUNS))
    app = create_shell("Unshelve ocr", health=lambda: {"device": pages.engines.device})
    app.include_router(router)
    return app
