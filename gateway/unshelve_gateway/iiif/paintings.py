"""The images that a manifest paints on its canvases. Each becomes a page."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from httpx import URL

from unshelve_core.page import Frozen
from unshelve_gateway.iiif.values import Node, address, kind, listed, nodes, size, texts

Size = tuple[int, int]
_NUMBER = r"\s*(\d{1,9}(?:\.\d{1,20})?)"
_REGION = re.compile(rf"(?:xywh=)?(?:pixel:|(pct:|percent:))?{_NUMBER},{_NUMBER},{_NUMBER},{_NUMBER}")
_IMAGE_REQUEST = re.compile(r"(?P<service>.+)/(?P<region>[^/]+)/[^/]+/(?P<rotation>\d{1,3})/\w+\.\w+")
_MEDIA = {"sound": "audio", "audio": "audio", "video": "video", "movingimage": "video", "model": "a 3D model"}
_LONGEST_LABEL = 500


class Region(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    in_percent: bool = False

    @classmethod
    def parse(cls, text: object) -> "Region | None":
        if not (found := _REGION.search(str(text))):
            return None
        x, y, width, height = map(float, found.groups()[1:])
        return cls(x, y, width, height, found[1] is not None) if width and height else None

    def as_share_of(self, whole: Size) -> "Region":
        return self if self.in_percent else self._scaled(100 / whole[0], 100 / whole[1], True)

    def in_pixels_of(self, whole: Size) -> "Region":
        return self._scaled(whole[0] / 100, whole[1] / 100, False) if self.in_percent else self

    def _scaled(self, across: float, down: float, in_percent: bool) -> "Region":
        return Region(self.x * across, self.y * down, self.width * across, self.height * down, in_percent)

    def __str__(self) -> str:
        return "pct:" * self.in_percent + ",".join(str(round(n, 4 if self.in_percent else None)) for n in self[:4])


class Picture(Frozen):
    """Where an image is to be had, and which part of it is meant."""

    url: str | None
    service: str | None = None
    service_version: int = 2
    size: Size | None = None
    """Of the whole image at its largest, as far as the manifest says."""
    crop: Region | None = None
    rotation: int = 0
    url_is_cut: bool = False
    """Whether `url` gives the image cropped and rotated already."""


class Painting(Frozen):
    label: str | None
    canvas_id: str | None
    canvas_size: Size | None
    target: Region | None = None
    """The part of the canvas that the image covers, where it is not all."""
    picture: Picture | None = None
    instead: str = "nothing"
    """What a canvas without an image holds."""


def paintings(manifest: Node, base: URL) -> Iterator[Painting]:
    sequences = nodes(manifest, "sequences")
    for canvas in nodes(sequences[0], "canvases") if sequences else nodes(manifest, "items"):
        label = next((text[:_LONGEST_LABEL] for text in texts(canvas.get("label")) if text != "-"), None)
        bare = Painting(label=label, canvas_id=address(canvas, base), canvas_size=size(canvas))
        bodies = list(_bodies(canvas))
        images = [(body, target) for body, target in bodies if medium(body) == "image"]
        for body, target in images:
            yield bare.model_copy(update={"picture": _picture(body, base), "target": target})
        if not images:
            yield bare.model_copy(update={"instead": medium(bodies[0][0])} if bodies else {})


def medium(body: Node) -> str:
    source = _source(body)
    said = kind(source) or str(source.get("format") or "image").partition("/")[0]
    return "image" if "image" in said and said not in _MEDIA else _MEDIA.get(said, "no image")


def _bodies(canvas: Node) -> Iterator[tuple[Node, Region | None]]:
    """Of a choice the default is taken."""
    pages = [page if "items" in page else {"items": page} for page in nodes(canvas, "items")]
    for annotation in [*nodes(canvas, "images"), *(each for page in pages for each in nodes(page, "items"))]:
        target = next(iter(nodes(annotation, "target", "on")), {})
        for body in nodes(annotation, "body", "resource"):
            options = nodes(body, "default", "items", "item") if kind(body) == "choice" else [body]
            for chosen in [option for option in options if option.get("id") != "rdf:nil"][:1]:
                yield chosen, _fragment(target)


def _source(body: Node) -> Node:
    return next(iter(nodes(body, "source", "full")), body)


def _fragment(node: Node) -> Region | None:
    """A media fragment, in a selector or at the end of the id."""
    values = [selector.get("value") for selector in nodes(node, "selector")]
    values.append(str(node.get("id") or node.get("@id")).partition("#")[2])
    return next(filter(None, (Region.parse(value) for value in values if "xywh=" in str(value))), None)


def _picture(body: Node, base: URL) -> Picture:
    source = _source(body)
    url, service = (address(source, base) or "").partition("#")[0], _image_service(source)
    largest = max(filter(None, [size(source), size(service)]), default=None)
    service_url = (address(service, base) or "").removesuffix("/info.json").rstrip("/") or None
    version = 3 if kind(service) == "imageservice3" or "/image/3" in str(service.get("@context")) else 2
    whole = Picture(url=url or None, service=service_url, service_version=version, size=largest)
    return whole.model_copy(update=_cut(body, whole))


def _image_service(source: Node) -> Node:
    def describes_images(service: Node) -> bool:
        said = str([kind(service), service.get("@context"), *listed(service.get("profile"))[:1]])
        return bool(re.search(r"imageservice|api/image|image-api|level\d", said))

    return next(filter(describes_images, nodes(source, "service")), {})


def _cut(body: Node, whole: Picture) -> dict[str, object]:
    """A crop can stand in an Image API selector, in a media fragment, or in the image's own address."""
    for selector in nodes(body, "selector"):
        if kind(selector) == "imageapiselector":
            turn = str(selector.get("rotation"))
            return {"crop": Region.parse(selector.get("region")), "rotation": int(turn[:3]) if turn.isdecimal() else 0}
    if crop := _fragment(body) or _fragment(_source(body)):
        # Its pixels are those of the resource, and a service's may be others.
        own_size = size(_source(body))
        return {"crop": crop.as_share_of(own_size)} if own_size else {"crop": crop, "service": None, "size": None}
    if whole.service and (request := _IMAGE_REQUEST.fullmatch(whole.url or "")):
        return {"crop": Region.parse(request["region"]), "rotation": int(request["rotation"]), "url_is_cut": True}
    return {}
