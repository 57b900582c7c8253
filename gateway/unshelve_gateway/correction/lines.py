"""Correcting lines of text."""

from collections.abc import Iterator, Sequence

from sqlmodel import Session

from unshelve_core.errors import Conflict
from unshelve_core.messages.postcorrect import MOST_LINES_A_REQUEST, Correction, CorrectLines, Corrector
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


def correct_lines(corrector: Corrector, lines: Sequence[str]) -> Iterator[Correction]:
    for start in range(0, len(lines), MOST_LINES_A_REQUEST):
        request = CorrectLines(corrector=corrector, lines=list(lines[start : start + MOST_LINES_A_REQUEST]))
        yield from POSTCORRECT.call("POST", "/v1/lines/correct", list[Correction], request)
