"""What a training job learns from, gathered when it is submitted."""

from collections.abc import Iterable

from sqlmodel import Session

from unshelve_core.errors import TooFewLines
from unshelve_core.messages.ocr import MINIMUM_TRAINING_LINES, LeftOut, ScanPage, TranscribedPage
from unshelve_core.page import Frozen
from unshelve_gateway.documents.layers import human_lines
from unshelve_gateway.documents.tables import DocumentRow, PageRow, pages_of


class Material(Frozen):
    transcribed: list[TranscribedPage]
    unlabeled: list[ScanPage]
    left_out: list[LeftOut]


def gather(db: Session, labeled: Iterable[DocumentRow], unlabeled: Iterable[DocumentRow]) -> Material:
    """It raises `TooFewLines` where there is too little to learn from."""
    material = Material(transcribed=[], unlabeled=[], left_out=[])
    for document in labeled:
        pages = [page for row in pages_of(db, document) if (page := _transcribed(db, row))]
        material.transcribed.extend(pages)
        material.left_out.extend(_left_out(document, len(pages)))
    for document in unlabeled:
        material.unlabeled.extend(row.scan_page for row in pages_of(db, document))
        material.left_out.extend(_left_out(document, document.pages))
    _check_enough(material)
    return material


def _transcribed(db: Session, row: PageRow) -> TranscribedPage | None:
    """A whole transcription where there is one, else the lines that people have corrected."""
    if row.transcription:
        return TranscribedPage(page=row.scan_page, lines=row.transcription)
    if row.layout is None:
        return None
    texts = human_lines(db, row)
    lines = [line for line in row.layout.lines if texts.get(line.id)]
    page = ScanPage(scan=row.scan, index=row.index, layout=row.layout.model_copy(update={"lines": lines}))
    return TranscribedPage(page=page, lines=[texts[line.id] for line in lines]) if lines else None


def _left_out(document: DocumentRow, pages_used: int) -> list[LeftOut]:
    if document.problem:
        reason = document.problem.detail
    elif pages_used == document.pages:
        return []
    elif pages_used:
        reason = f"{document.pages - pages_used} of its {document.pages} pages have no transcription."
    else:
        reason = "It has no transcription, or an empty one."
    return [LeftOut(file=document.name, text="", reason=reason)]


def _check_enough(material: Material) -> None:
    # A page that was typed as running text is one line here, and many once it has been aligned.
    lines = sum(max(1, len(line) // 60) for page in material.transcribed for line in page.lines)
    if lines < MINIMUM_TRAINING_LINES:
        causes = "".join(f"\nLeft out of {each.file}: {each.reason}" for each in material.left_out[:5])
        raise TooFewLines(
            f"Training needs {MINIMUM_TRAINING_LINES} transcribed lines or more, and there are {lines}. "
            f"Transcribe at least {MINIMUM_TRAINING_LINES - lines} more; about 300 give good results.{causes}"
        )
