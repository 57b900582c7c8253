"""Fetching a canvas's image at the best resolution that its server gives."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO, NamedTuple

from unshelve_core.errors import UnreadableFile, UnshelveError
from unshelve_core.images import page_sizes
from unshelve_core.images import picture as decode_picture
from unshelve_gateway.documents.drafts import NewPage
from unshelve_gateway.documents.originals import Stored, keep
from unshelve_gateway.iiif.paintings import Painting, Picture, Region, Size
from unshelve_gateway.iiif.sources import fetch_json
from unshelve_gateway.iiif.values import nodes, size
from unshelve_gateway.outgoing.client import Limits, outgoing

_LIMITS = Limits(most_bytes=512 * 2**20, seconds=600)
_ENOUGH = 0.6
"""The share of the promised width that ends the search for a larger image."""
_THUMBNAIL_SIDE = 600
_SUFFIXES = {"image/jpeg": ".jpg", "image/png": ".png", "image/tiff": ".tif", "image/jp2": ".jp2"}


@dataclass(frozen=True)
class Download:
    originals: list[Stored]
    page: NewPage
    note: str | None


class _Candidate(NamedTuple):
    file: IO[bytes]
    suffix: str
    size: Size
    crop: Region | None
    """What is still to be cut out, in its own pixels."""
    rotation: int

    @property
    def side(self) -> float:
        return max(self.crop[2:4] if self.crop else self.size)


def download(painting: Painting, number: int) -> Download:
    if (picture := painting.picture) is None:
        raise UnreadableFile(f"The canvas holds {painting.instead}, and only images can be read.")
    with ExitStack() as files:
        best = _best(picture, _promised_side(picture) or _side_on_canvas(painting), files)
        originals, shape = [keep(f"{number:04}{best.suffix}", best.file)], best.size
        if best.crop or best.rotation:
            cut, shape = _cut(best)
            originals.append(keep(f"{number:04}-crop.png", cut))
    return Download(originals, NewPage(originals[-1].scan, 0, shape, painting.label), _low_resolution(painting, shape))


def _best(picture: Picture, wanted_side: float, files: ExitStack) -> _Candidate:
    fetched: list[_Candidate] = []
    errors: list[UnshelveError] = []
    for url, is_cut in _urls(picture):
        try:
            fetched.append(_fetch(url, is_cut, picture, files.enter_context(NamedTemporaryFile())))  # noqa: SIM115
        except UnshelveError as error:
            errors.append(error)
        if fetched and fetched[-1].side >= _ENOUGH * wanted_side:
            break
    if not fetched:
        raise errors[0] if errors else UnreadableFile("The manifest gives no address for the image.")
    return max(fetched, key=lambda candidate: candidate.side)


def _urls(picture: Picture) -> Iterator[tuple[str, bool]]:
    """Each with whether it gives the image cut as it is meant. The manifest's own is often a reduced copy."""
    asked = []
    if picture.service:
        for scale in ("max",) if picture.service_version == 3 else ("full", "max"):
            asked.append(f"{picture.service}/{picture.crop or 'full'}/{scale}/{picture.rotation}/default.jpg")
            yield asked[-1], True
        if largest := _largest_offered(picture.service):
            height = largest[1] if picture.service_version == 3 else ""
            yield f"{picture.service}/full/{largest[0]},{height}/0/default.jpg", False
    if picture.url and picture.url not in asked:
        yield picture.url, picture.url_is_cut


def _largest_offered(service: str) -> Size | None:
    """A server that refuses the full size lists those that it has."""
    with suppress(UnshelveError):
        information, _, _ = fetch_json(f"{service}/info.json")
        return max(filter(None, map(size, nodes(information, "sizes"))), default=None)
    return None


def _fetch(url: str, is_cut: bool, picture: Picture, file: IO[bytes]) -> _Candidate:
    answer = outgoing().get(url, file, _LIMITS, "image/*, */*;q=0.1")
    file.flush()
    shape = page_sizes(Path(file.name), url)[0]
    suffix = _SUFFIXES.get(answer.headers.get("content-type", ""), "")
    if is_cut:
        return _Candidate(file, suffix, shape, None, 0)
    crop = picture.crop.as_share_of(picture.size or shape).in_pixels_of(shape) if picture.crop else None
    return _Candidate(file, suffix, shape, crop, picture.rotation)


def _cut(candidate: _Candidate) -> tuple[BytesIO, Size]:
    image, file = decode_picture(Path(candidate.file.name), 0, "the image"), BytesIO()
    if crop := candidate.crop:
        left, top = round(crop.x), round(crop.y)
        right, bottom = min(round(crop.x + crop.width), image.width), min(round(crop.y + crop.height), image.height)
        if left >= right or top >= bottom:
            raise UnreadableFile(f"The crop {crop} lies outside the image of {image.width} × {image.height} pixels.")
        image = image.crop((left, top, right, bottom))
    image = image.rotate(-candidate.rotation, expand=True, fillcolor="white")
    image.save(file, "PNG", compress_level=1)
    return file, image.size


def _promised_side(picture: Picture) -> float:
    if picture.crop and (picture.size or not picture.crop.in_percent):
        return max(picture.crop.in_pixels_of(picture.size or (0, 0))[2:4])
    return max(picture.size or (0, 0))


def _side_on_canvas(painting: Painting) -> float:
    canvas = painting.canvas_size or (0, 0)
    return max(painting.target.in_pixels_of(canvas)[2:4] if painting.target else canvas)


def _low_resolution(painting: Painting, shape: Size) -> str | None:
    """A canvas may well be larger than its image, so it counts only against one as small as a thumbnail."""
    promised = _promised_side(painting.picture) if painting.picture else 0
    expected = max(promised, _side_on_canvas(painting)) if max(shape) < _THUMBNAIL_SIDE or not promised else promised
    if max(shape) >= expected * (_ENOUGH if promised else 0.4):
        return None
    return (
        f"Low resolution: the server gave {shape[0]} × {shape[1]} pixels, where the manifest has {expected:.0f} "
        "on the longer side. The text may be poor."
    )
