"""The routes of a page's text."""

from typing import Annotated

from fastapi import APIRouter, Query

from unshelve.choices import Layer
from unshelve.schemas.documents import LineCorrection, PageText
from unshelve_core.errors import Conflict
from unshelve_gateway.dependencies import Db, ThePage
from unshelve_gateway.documents.layers import page_text, save_human_line
from unshelve_gateway.documents.tables import hold_page

router = APIRouter(prefix="/documents/{document_id}/pages/{number}")
TopLayer = Annotated[Layer, Query(description="The highest layer to show. A line that it lacks shows the one below.")]


@router.get("")
def get_page(db: Db, page: ThePage, layer: TopLayer = Layer.HUMAN) -> PageText:
    """The page's lines and words, with their boxes in the pixels of the original scan, and their confidence."""
    return page_text(db, page, layer)


@router.put("/lines/{line_id}")
def correct_line(db: Db, page: ThePage, line_id: str, correction: LineCorrection) -> PageText:
    """Save a person's text for one line. No job overwrites it, and training learns from it."""
    if correction.page_id not in (None, page.id):
        raise Conflict(f"The pages have moved, and page {page.number} is now another. Nothing was saved.")
    hold_page(db, page)
    save_human_line(db, page, line_id, correction.text)
    db.commit()
    return page_text(db, page)
