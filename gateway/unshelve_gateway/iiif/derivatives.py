"""JPEG pictures of a canvas, or of any part of it. They are cut from copies of the scan, and hold no metadata."""

import math
import threading
from functools import lru_cache
from io import BytesIO

from PIL import Image

from unshelve_core.images import picture
from unshelve_core.messages.ocr import Scan
from unshelve_gateway.iiif.paintings import Region, Size
from unshelve_gateway.iiif.site import Canvas
from unshelve_gateway.settings import store

_COPY_SIDES = (512, 2048, 8192)
"""Each copy is made when it is first needed, and kept in the store."""
_decoding = {side: threading.Lock() for side in _COPY_SIDES}
"""A large scan takes hundreds of megabytes while it is decoded, and a viewer asks for many tiles of it at once.

Each size has its own turn, so that no thumbnail waits for a large copy.
"""


def render(canvas: Canvas, part: Region, size: Size) -> bytes:
    """`part` is in the canvas's units. Where the scan does not cover it, it is white."""
    scan, across, down = canvas.region, size[0] / part.width, size[1] / part.height
    left, top = max(part.x, scan.x), max(part.y, scan.y)
    right, bottom = min(part.x + part.width, scan.x + scan.width), min(part.y + part.height, scan.y + scan.height)
    covered = round((right - left) * across), round((bottom - top) * down)
    copy = _copy_for(canvas, math.ceil(max(scan.width * across, scan.height * down)))
    image, file = Image.new(copy.mode, size, "white"), BytesIO()
    if min(covered) > 0:
        xs = [min((x - scan.x) / scan.width, 1) * copy.width for x in (left, right)]
        ys = [min((y - scan.y) / scan.height, 1) * copy.height for y in (top, bottom)]
        cut = copy.resize(covered, box=(xs[0], ys[0], xs[1], ys[1]), reducing_gap=2)
        image.paste(cut, (round((left - part.x) * across), round((top - part.y) * down)))
    image.save(file, "JPEG", quality=85)
    return file.getvalue()


def _copy_for(canvas: Canvas, longest: int) -> Image.Image:
    page = canvas.page
    side = next((side for side in _COPY_SIDES if side >= min(longest, max(page.width, page.height))), _COPY_SIDES[-1])
    with _decoding[side]:
        return _copy(page.scan_id, page.index, side)


@lru_cache(maxsize=4)
def _copy(scan_id: str, index: int, side: int) -> Image.Image:
    key = f"derivatives/{scan_id}/{index}-{side}.jpg"
    if store().exists(key):
        (image := Image.open(store().path(key))).load()
        return image
    scan, file = Scan(id=scan_id, name="the scan"), BytesIO()
    (made := picture(store().path(scan.key), index, scan.name, side)).save(file, "JPEG", quality=92)
    store().put(key, file.getvalue())
    return made
