"""The choice of what reads a page."""

from sqlmodel import Session

from unshelve.choices import Engine
from unshelve_core.messages.ocr import DEFAULT_LANGUAGE, Reader
from unshelve_core.messages.postcorrect import Corrector
from unshelve_core.page import Frozen
from unshelve_gateway.pipelines.tables import PipelineRow
from unshelve_gateway.projects.tables import ProjectRow


class Stages(Frozen):
    """A reader, and the corrector that has learned that reader's errors."""

    reader: Reader
    corrector: Corrector | None = None


def pipeline_in_use(db: Session, project: ProjectRow | None) -> PipelineRow | None:
    return db.get(PipelineRow, project.pipeline_id) if project and project.pipeline_id else None


def choose(db: Session, project: ProjectRow | None, language: str | None, engine: Engine | None) -> Stages:
    """The project's pipeline; without one, Tesseract where a language is named, else whatever suits the page.

    A forced engine sets the pipeline aside, unless the pipeline reads with that engine.
    """
    pipeline = pipeline_in_use(db, project)
    if pipeline and engine in (None, pipeline.reader.engine):
        other_model = pipeline.reader.engine == "tesseract" and language not in (None, pipeline.reader.language)
        if not other_model:
            return Stages(reader=pipeline.reader, corrector=pipeline.corrector)
    language = language or (project.language if project else None)
    engine = engine or (Engine.TESSERACT if language else Engine.AUTO)
    return Stages(reader=Reader(engine=engine.value, language=language or DEFAULT_LANGUAGE))
