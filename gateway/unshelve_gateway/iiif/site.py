"""A document as IIIF shows it: the addresses of its parts, and where each page lies on its canvas."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import urlencode

from sqlalchemy.orm import defer
from sqlmodel import Session, and_, col, select
from starlette.requests import Request

from unshelve.choices import Layer, Match
from unshelve_core.page import Box
from unshelve_gateway.documents.tables import DocumentRow, PageRow
from unshelve_gateway.iiif.paintings import Painting, Region, Size
from unshelve_gateway.iiif.tables import CanvasRow
from unshelve_gateway.settings import settings

_SIZE_OF_A_DAMAGED_PAGE = 1000, 1414


def root_url(request: Request) -> str:
    return (settings().public_url or str(request.base_url)).rstrip("/")


class Canvas(NamedTuple):
    id: str
    size: Size
    region: Region
    """Where the page's scan lies, in the canvas's own units."""
    page: PageRow

    def target(self, box: Box) -> str:
        """A box in the pixels of the scan, as a fragment of the canvas."""
        across, down = self.region.width / max(self.page.width, 1), self.region.height / max(self.page.height, 1)
        left, top = math.floor(self.region.x + box.left * across), math.floor(self.region.y + box.top * down)
        right, bottom = round(self.region.x + box.right * across), round(self.region.y + box.bottom * down)
        return f"{self.id}#xywh={max(left, 0)},{max(top, 0)},{max(right - left, 1)},{max(bottom - top, 1)}"


@dataclass(frozen=True)
class Site:
    db: Session
    document: DocumentRow
    url: str
    layer: Layer
    match: Match
    """How a search matches where the viewer does not say."""
    parameters: Mapping[str, str]
    """What the address of any text must carry."""

    def address(self, part: str, **more: str) -> str:
        query = urlencode({**self.parameters, **more})
        return f"{self.url}/{part}" + f"?{query}" * bool(query)

    def image_service(self, page_id: str) -> str:
        return f"{self.url}/pages/{page_id}/image"

    def canvases(self, page_ids: Collection[str] | None = None) -> list[Canvas]:
        """In order. An imported page keeps the canvas that it came with, so annotations fit that manifest too."""
        imported = and_(CanvasRow.page_id == PageRow.id, CanvasRow.scan_id == PageRow.scan_id)
        rows = select(PageRow, col(CanvasRow.painting)).outerjoin(CanvasRow, imported).order_by(col(PageRow.number))
        rows = rows.where(PageRow.document_id == self.document.id).options(defer(PageRow.layout))  # type: ignore[arg-type]
        found = self.db.exec(rows if page_ids is None else rows.where(col(PageRow.id).in_(page_ids)))
        return [self._canvas(page, painting) for page, painting in found]

    def _canvas(self, page: PageRow, painting: Painting | None) -> Canvas:
        own_id = f"{self.url}/pages/{page.id}"
        if painting and (size := painting.canvas_size):
            region = painting.target.in_pixels_of(size) if painting.target else Region(0, 0, *size)
            # A viewer would stretch the page on a canvas of another shape, and show less of it on a smaller one.
            across, down = region.width / page.width, region.height / page.height
            if 0.9 < across / down < 1.1 and across > 0.9:
                return Canvas(painting.canvas_id or own_id, size, region, page)
        size = (page.width, page.height) if page.width else _SIZE_OF_A_DAMAGED_PAGE
        return Canvas(own_id, size, Region(0, 0, *size), page)
