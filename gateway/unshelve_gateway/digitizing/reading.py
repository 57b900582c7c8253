"""The way of one page: the first pass, then the corrector."""

from dataclasses import dataclass

from pydantic import Field
from sqlmodel import Session

from unshelve.choices import Engine, Layer
from unshelve.schemas.documents import Reading
from unshelve_core.errors import InvalidInput
from unshelve_core.messages.ocr import PageReading, ReadPage, Scan, ScanInfo, ScanPage
from unshelve_core.messages.postcorrect import CorrectPage
from unshelve_core.page import Frozen, Layout, LineText
from unshelve_core.store import new_id
from unshelve_gateway.documents.intake import Upload
from unshelve_gateway.documents.layers import overlay
from unshelve_gateway.pipelines.choice import Stages, choose
from unshelve_gateway.projects.alphabet import missing_letters_note, stock_model
from unshelve_gateway.projects.tables import ProjectRow
from unshelve_gateway.services import OCR, POSTCORRECT
from unshelve_gateway.settings import store


class Plan(Frozen):
    """How pages will be read. It is settled once, so that all the pages of a job are read alike."""

    stages: Stages
    new_lines: bool = False
    notes: list[str] = Field(default=[])
    stock_model_note: str | None = None
    """To be shown once a page has been read by Tesseract."""


@dataclass(frozen=True)
class PageResult:
    layout: Layout
    layers: dict[Layer, list[LineText]]
    engines: dict[Layer, str]
    notes: list[str]

    @property
    def is_blank(self) -> bool:
        return not any(line.text for line in self.layers[Layer.FIRST_PASS])


def make_plan(db: Session, project: ProjectRow | None, language: str | None, engine: Engine | None) -> Plan:
    """It raises `UnknownLanguage` for a model that is not installed."""
    stages = choose(db, project, language, engine)
    if stages.reader.engine == "recognizer":
        unused = stock_model(language).name if language and not (project and project.language == language) else None
        note = f"A recognizer reads these pages, so Tesseract's {unused} is not used. Force the engine to use it."
        return Plan(stages=stages, notes=[note] if unused else [])
    alphabet = project.alphabet if project else []
    if stages.reader.engine == "auto" and not (language or alphabet):
        return Plan(stages=stages)
    return Plan(stages=stages, stock_model_note=missing_letters_note(alphabet, stock_model(stages.reader.language)))


def read(page: ScanPage, plan: Plan) -> PageResult:
    first = OCR.call("POST", "/v1/pages/read", PageReading, ReadPage(page=page, reader=plan.stages.reader))
    layers, engines = {Layer.FIRST_PASS: first.texts}, {Layer.FIRST_PASS: first.engine}
    if (corrector := plan.stages.corrector) and first.texts:
        request = CorrectPage(corrector=corrector, texts=first.texts)
        layers[Layer.CORRECTED] = POSTCORRECT.call("POST", "/v1/pages/correct", list[LineText], request)
        engines[Layer.CORRECTED] = f"corrector {corrector.model}"
    by_stock_model = first.engine.startswith(Engine.TESSERACT)
    notes = [plan.stock_model_note] if plan.stock_model_note and by_stock_model else []
    return PageResult(first.layout, layers, engines, notes)


def read_at_once(upload: Upload, number: int | None, plan: Plan) -> Reading:
    """Read one page of a file, which is in the store only meanwhile."""
    scan = Scan(id=new_id(), name=upload.name)
    store().put(scan.key, upload.file)
    try:
        pages = OCR.call("POST", "/v1/scans/inspect", ScanInfo, scan).pages
        if number is None and pages > 1:
            raise InvalidInput(
                f"{scan.name} has {pages} pages. Name one in `page`, or read them all in a digitize job."
            )
        if number and number > pages:
            raise InvalidInput(f"{scan.name} has {pages} pages, so there is no page {number}.")
        result = read(ScanPage(scan=scan, index=(number or 1) - 1), plan)
    finally:
        store().delete(scan.key)
    text = overlay(number or 1, result.layout, result.layers, ", ".join(result.engines.values()))
    return Reading(**dict(text), notes=plan.notes + result.notes)
