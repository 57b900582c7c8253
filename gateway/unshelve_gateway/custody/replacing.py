"""Giving a page a better scan. Its lines are found anew, and people's corrections move to the lines that they fit."""

from collections.abc import Sequence

from sqlmodel import Session, col, delete

from unshelve.choices import Layer
from unshelve_core.errors import InvalidInput
from unshelve_core.messages.ocr import ScanPage
from unshelve_core.page import Layout, LineText
from unshelve_gateway.digitizing.reading import PageResult, make_plan, read
from unshelve_gateway.documents.drafts import NewPage, add_originals, pages_in
from unshelve_gateway.documents.layers import human_lines, overlay, page_text, save_reading
from unshelve_gateway.documents.line_matching import Typed, match
from unshelve_gateway.documents.originals import Stored
from unshelve_gateway.documents.tables import DocumentRow, HumanLineRow, PageRow, hold_page
from unshelve_gateway.documents.word_boxes import retyped
from unshelve_gateway.projects.tables import ProjectRow

_LEAST_LIKENESS = 0.6


def replace_scan(db: Session, document: DocumentRow, page: PageRow, file: Stored, language: str | None) -> None:
    """The new scan is read at once, so that the page is never without its corrections. The old scan is kept."""
    new = _the_one_page(file)
    plan = make_plan(db, db.get_one(ProjectRow, document.project_id), language, None)
    result = read(ScanPage(scan=new.scan, index=new.index), plan)
    hold_page(db, page)
    corrections = _corrections(db, page)
    result = _with_new_ids(result, file.sha256[:6])
    human, unplaced = _carry(corrections, result)
    db.exec(delete(HumanLineRow).where(col(HumanLineRow.page_id) == page.id))
    page.show(new.scan, new.index, new.size)
    page.layout, page.lines_imported, page.unplaced = None, False, unplaced
    add_originals(db, document.project_id, document.id, [file])
    save_reading(db, page, result.layout, result.layers, result.engines, human)


def _the_one_page(file: Stored) -> NewPage:
    pages = pages_in(file)
    if len(pages) != 1:
        raise InvalidInput(f"{file.name} has {len(pages)} pages, and one page is replaced by one.")
    return pages[0]


def _corrections(db: Session, page: PageRow) -> list[Typed]:
    typed, lines = human_lines(db, page), page_text(db, page, Layer.CORRECTED).lines
    placed = [
        Typed(typed[line.line], line.text, (at + 0.5) / len(lines))
        for at, line in enumerate(lines)
        if line.line in typed
    ]
    return placed + [Typed(text) for text in page.unplaced]


def _with_new_ids(result: PageResult, suffix: str) -> PageResult:
    """So that someone who still has the old page open cannot save a correction to another line."""
    lines = [line.model_copy(update={"id": f"{line.id}_{suffix}"}) for line in result.layout.lines]
    layers = {
        layer: [text.model_copy(update={"line": f"{text.line}_{suffix}"}) for text in texts]
        for layer, texts in result.layers.items()
    }
    return PageResult(result.layout.model_copy(update={"lines": lines}), layers, result.engines, result.notes)


def _carry(corrections: Sequence[Typed], result: PageResult) -> tuple[list[LineText], list[str]]:
    layout: Layout = result.layout
    lines = overlay(1, layout, result.layers, None).lines
    pairs = match(corrections, [line.text for line in lines], _LEAST_LIKENESS)
    human = [retyped(lines[at], corrections[own].text, layout.lines[at], layout.turn) for own, at in pairs.items()]
    return human, [each.text for own, each in enumerate(corrections) if own not in pairs and each.text]
