"""The IIIF Image API 3 at level 1, with which a viewer zooms in on tiles.

A page's image has the size of its canvas, whatever the scan's is. Mirador draws annotations in the image's pixels, so
with any other size it would highlight the wrong place.
"""

import re

from unshelve_core.errors import InvalidInput
from unshelve_gateway.iiif.paintings import Region, Size
from unshelve_gateway.iiif.values import Node

LONGEST_SIDE = 4096
_TILE_SIDE = 1024


def fitted(size: tuple[float, float], longest: int = LONGEST_SIDE) -> Size:
    scale = min(longest / max(size), 1)
    return max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)


def reference(address: str) -> Node:
    return {"id": address, "type": "ImageService3", "profile": "level1"}


def information(address: str, size: Size) -> Node:
    factors = [2**power for power in range(((max(size) - 1) // _TILE_SIDE).bit_length() + 1)]
    return {
        "@context": "http://iiif.io/api/image/3/context.json",
        **reference(address),
        "protocol": "http://iiif.io/api/image",
        "width": size[0],
        "height": size[1],
        "maxWidth": LONGEST_SIDE,
        "tiles": [{"width": _TILE_SIDE, "scaleFactors": factors}],
    }


def read_region(text: str, whole: Size) -> Region:
    if text in ("full", "square"):
        width, height = whole if text == "full" else (min(whole), min(whole))
        return Region((whole[0] - width) // 2, (whole[1] - height) // 2, width, height)
    if (given := Region.parse(text)) and (part := given.in_pixels_of(whole)).x < whole[0] and part.y < whole[1]:
        return Region(part.x, part.y, min(part.width, whole[0] - part.x), min(part.height, whole[1] - part.y))
    raise InvalidInput(f"The region must be full, square, or x,y,w,h within {whole[0]} × {whole[1]} pixels.")


def read_size(text: str, part: Region) -> Size:
    if text == "max":
        return fitted((part.width, part.height))
    if (given := re.fullmatch(r"([0-9]{0,9}),([0-9]{0,9})", text)) and any(
        sides := [int(side or 0) for side in given.groups()]
    ):
        width = sides[0] or max(round(sides[1] * part.width / part.height), 1)
        height = sides[1] or max(round(sides[0] * part.height / part.width), 1)
        if max(width, height) <= LONGEST_SIDE:
            return width, height
    raise InvalidInput(f"The size must be max, or w,h with one of them or both, and at most {LONGEST_SIDE:,} pixels.")
