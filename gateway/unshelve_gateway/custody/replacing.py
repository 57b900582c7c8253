"""Giving a page a better scan, without losing what people have corrected."""

from collections.abc import Sequence
from dataclasses import replace

from sqlmodel import Session, col, delete

from unshelve.choices import Layer
from unshelve_core.errors import InvalidInput
from unshelve_core.messages.ocr import ScanPage
from unshelve_core.page import LineText
from unshelve_gateway.custody.registering import carry_lines
from unshelve_gateway.digitizing.reading import PageResult, Plan, make_plan, read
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
    new, old_layout = _the_one_page(file), page.layout
    result, same_lines = _read(
        db, page, new, make_plan(db, db.get_one(ProjectRow, document.project_id), language, None)
    )
    hold_page(db, page)  # Corrections that were saved during the reading come along too.
    same_lines &= page.layout == old_layout
    human, unplaced = _carry(_corrections(db, page), result, same_lines)
    db.exec(delete(HumanLineRow).where(col(HumanLineRow.page_id) == page.id))
    page.show(new.scan, new.index, new.size)
    page.layout, page.unplaced, page.lines_imported = None, unplaced, same_lines and page.lines_imported
    add_originals(db, document.project_id, document.id, [file])
    save_reading(db, page, result.layout, result.layers, result.engines, human)


def _the_one_page(file: Stored) -> NewPage:
    pages = pages_in(file)
    if len(pages) != 1:
        raise InvalidInput(f"{file.name} has {len(pages)} pages, and one page is replaced by one.")
    return pages[0]


def _read(db: Session, page: PageRow, new: NewPage, plan: Plan) -> tuple[PageResult, bool]:
    """With new lines, which take in what the old scan lacked; with the old ones where a correction needs them."""
    scan = ScanPage(scan=new.scan, index=new.index)
    fresh = _with_new_ids(read(scan, plan), new.scan.id[:6])
    _, unplaced = _carry(_corrections(db, page), fresh, False)
    needs_its_lines = set(unplaced) - set(page.unplaced)
    layout = carry_lines(page.layout, page.scan_page, scan, new.size) if page.layout and needs_its_lines else None
    return (read(scan.model_copy(update={"layout": layout}), plan), True) if layout else (fresh, False)


def _corrections(db: Session, page: PageRow) -> list[Typed]:
    typed, lines = human_lines(db, page), page_text(db, page, Layer.CORRECTED).lines
    placed = [
        Typed(typed[line.line], line.text, (at + 0.5) / len(lines), at)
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
    return replace(result, layout=result.layout.model_copy(update={"lines": lines}), layers=layers)


def _carry(corrections: Sequence[Typed], result: PageResult, same_lines: bool) -> tuple[list[LineText], list[str]]:
    layout, lines = result.layout, overlay(1, result.layout, result.layers, None).lines
    if same_lines:
        pairs = {own: each.line for own, each in enumerate(corrections) if each.line is not None}
    else:
        pairs = match(corrections, [line.text for line in lines], _LEAST_LIKENESS)
    human = [retyped(lines[at], corrections[own].text, layout.lines[at], layout.turn) for own, at in pairs.items()]
    return human, [each.text for own, each in enumerate(corrections) if own not in pairs and each.text]
