"""Fetching a canvas's image at the best resolution that its server gives."""

from collections.abc import Iterator
from contextlib import ExitStack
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


class _Offer(NamedTuple):
    """An address, and what must still be done to the image that it gives."""

    url: str
    crop: Region | None = None
    rotation: int = 0
    full_size: Size | None = None
    """Of the image in whose pixels the crop is."""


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
    asked: set[str] = set()
    for offer in (each for each in _offers(picture) if each.url not in asked):
        asked.add(offer.url)
        try:
            fetched.append(_fetch(offer, files.enter_context(NamedTemporaryFile())))  # noqa: SIM115
        except UnshelveError as error:
            errors.append(error)
        if fetched and fetched[-1].side >= _ENOUGH * wanted_side:
            break
    if not fetched:
        raise errors[0] if errors else UnreadableFile("The manifest gives no address for the image.")
    return max(fetched, key=lambda candidate: candidate.side)


def _offers(picture: Picture) -> Iterator[_Offer]:
    """The best first. The manifest's own address is often that of a reduced copy."""
    if picture.service:
        for scale in ("max",) if picture.service_version == 3 else ("full", "max"):
            yield _Offer(f"{picture.service}/{picture.crop or 'full'}/{scale}/{picture.rotation}/default.jpg")
        yield from _largest_listed(picture)
    if picture.url:
        yield (
            _Offer(picture.url)
            if picture.url_is_cut
            else _Offer(picture.url, picture.crop, picture.rotation, picture.size)
        )


def _largest_listed(picture: Picture) -> Iterator[_Offer]:
    """A server that refuses the full size lists those that it has."""
    try:
        information, _, _ = fetch_json(f"{picture.service}/info.json")
    except UnshelveError:
        return
    if largest := max(filter(None, map(size, nodes(information, "sizes"))), default=None):
        url = f"{picture.service}/full/{largest[0]},{largest[1] if picture.service_version == 3 else ''}/0/default.jpg"
        yield _Offer(url, picture.crop, picture.rotation, size(information))


def _fetch(offer: _Offer, file: IO[bytes]) -> _Candidate:
    answer = outgoing().get(offer.url, file, _LIMITS, "image/*, */*;q=0.1")
    file.flush()
    shape = page_sizes(Path(file.name), offer.url)[0]
    if not all(shape):
        raise UnreadableFile(f"{offer.url} is a damaged image.")
    crop = offer.crop.as_share_of(offer.full_size or shape).in_pixels_of(shape) if offer.crop else None
    return _Candidate(file, _SUFFIXES.get(answer.headers.get("content-type", ""), ""), shape, crop, offer.rotation)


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
