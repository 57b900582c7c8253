"""Giving a page a better scan. Its lines are found anew, and people's corrections move to the lines that they fit."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Indel
from sqlmodel import Session, col, delete

from unshelve.choices import Layer
from unshelve_core.errors import InvalidInput
from unshelve_core.messages.ocr import ScanPage
from unshelve_core.page import Layout, LineText
from unshelve_core.text import nfd
from unshelve_gateway.digitizing.reading import PageResult, make_plan, read
from unshelve_gateway.documents.drafts import NewPage, add_originals, pages_in
from unshelve_gateway.documents.layers import human_lines, overlay, page_text, save_reading
from unshelve_gateway.documents.originals import Stored
from unshelve_gateway.documents.tables import DocumentRow, HumanLineRow, PageRow, hold_page
from unshelve_gateway.documents.word_boxes import retyped
from unshelve_gateway.projects.tables import ProjectRow

_LEAST_LIKENESS = 0.6
_LEAST_LENGTH_SHARE = 0.7
"""A line that the new scan splits in two, or joins to another, must not get the whole correction."""
_WEIGHT_OF_PLACE = 0.1


@dataclass(frozen=True)
class Correction:
    text: str
    read_as: str = ""
    """What the machine made of the old line. A new reading is often more like it than like the truth."""
    place: float = 0.5
    """How far through the page its line was, from 0 to 1."""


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


def _corrections(db: Session, page: PageRow) -> list[Correction]:
    typed, lines = human_lines(db, page), page_text(db, page, Layer.CORRECTED).lines
    placed = [
        Correction(typed[line.line], line.text, (at + 0.5) / len(lines))
        for at, line in enumerate(lines)
        if line.line in typed
    ]
    return placed + [Correction(text) for text in page.unplaced]


def _with_new_ids(result: PageResult, suffix: str) -> PageResult:
    """So that someone who still has the old page open cannot save a correction to another line."""
    lines = [line.model_copy(update={"id": f"{line.id}_{suffix}"}) for line in result.layout.lines]
    layers = {
        layer: [text.model_copy(update={"line": f"{text.line}_{suffix}"}) for text in texts]
        for layer, texts in result.layers.items()
    }
    return PageResult(result.layout.model_copy(update={"lines": lines}), layers, result.engines, result.notes)


def _carry(corrections: Sequence[Correction], result: PageResult) -> tuple[list[LineText], list[str]]:
    layout: Layout = result.layout
    lines = overlay(1, layout, result.layers, None).lines
    pairs = match(corrections, [line.text for line in lines])
    human = [retyped(lines[at], corrections[own].text, layout.lines[at], layout.turn) for own, at in pairs.items()]
    return human, [each.text for own, each in enumerate(corrections) if own not in pairs and each.text]


def match(corrections: Sequence[Correction], lines: Sequence[str]) -> dict[int, int]:
    """For each correction that fits one, its line. The surest pairs go first, and of equal lines the nearest."""
    scored = [
        (likeness - _WEIGHT_OF_PLACE * abs(correction.place - (at + 0.5) / len(lines)), own, at)
        for own, correction in enumerate(corrections)
        for at, line in enumerate(lines)
        if (likeness := _likeness(line, (correction.text, correction.read_as))) >= _LEAST_LIKENESS
    ]
    pairs: dict[int, int] = {}
    for _, own, at in sorted(scored, reverse=True):
        if own not in pairs and at not in pairs.values():
            pairs[own] = at
    return pairs


def _likeness(line: str, texts: Iterable[str]) -> float:
    alike = (
        text for text in texts if text and min(len(text), len(line)) >= _LEAST_LENGTH_SHARE * max(len(text), len(line))
    )
    return max((Indel.normalized_similarity(nfd(line), nfd(text)) for text in alike), default=0)
