"""Correcting lines of text."""

from collections.abc import Iterator, Sequence

from sqlmodel import Session

from unshelve_core.errors import Conflict
from unshelve_core.messages.postcorrect import MOST_LINES_A_REQUEST, Correction, CorrectLines, Corrector, CorrectPage
from unshelve_core.page import LineText
from unshelve_gateway.pipelines.choice import pipeline_in_use
from unshelve_gateway.projects.tables import ProjectRow
from unshelve_gateway.services import POSTCORRECT


def corrector_of(db: Session, project: ProjectRow) -> Corrector:
    """The one trained from text pairs, or else that of the project's pipeline."""
    pipeline = pipeline_in_use(db, project)
    corrector = project.text_corrector or (pipeline.corrector if pipeline else None)
    if corrector is None:
        raise Conflict(
            f"The project {project.name} has no corrector in use. Train one with `unshelve train-corrector`."
        )
    return corrector


def correct_lines(
    corrector: Corrector, lines: Sequence[str], second_sources: Sequence[str] = (), n_best: int = 0
) -> Iterator[Correction]:
    for part in _requests(len(lines)):
        request = CorrectLines(
            corrector=corrector, lines=list(lines[part]), second_sources=list(second_sources[part]), n_best=n_best
        )
        yield from POSTCORRECT.call("POST", "/v1/lines/correct", list[Correction], request)


def correct_texts(corrector: Corrector, texts: Sequence[LineText]) -> Iterator[LineText]:
    """Lines with word boxes, which follow the edits."""
    for part in _requests(len(texts)):
        request = CorrectPage(corrector=corrector, texts=list(texts[part]))
        yield from POSTCORRECT.call("POST", "/v1/pages/correct", list[LineText], request)


def _requests(lines: int) -> Iterator[slice]:
    return (slice(start, start + MOST_LINES_A_REQUEST) for start in range(0, lines, MOST_LINES_A_REQUEST))
