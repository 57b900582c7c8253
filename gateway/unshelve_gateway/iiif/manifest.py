"""Our IIIF Presentation 3 manifest, and the text of its pages as annotations."""

import html
import re
from collections.abc import Iterator

from unshelve.choices import Layer
from unshelve.schemas.documents import DUBLIN_CORE_ELEMENTS, PageText
from unshelve_core.text import is_right_to_left
from unshelve_gateway.documents.layers import page_text
from unshelve_gateway.formats.edition import Edition
from unshelve_gateway.formats.leaf import provenance
from unshelve_gateway.iiif.image_service import LONGEST_SIDE, fitted, reference
from unshelve_gateway.iiif.site import Canvas, Site
from unshelve_gateway.iiif.tables import ManifestRow
from unshelve_gateway.iiif.values import Node

CONTEXT = "http://iiif.io/api/presentation/3/context.json"
_GRANULARITY = "http://iiif.io/api/extension/text-granularity/context.json"
_RIGHTS = re.compile(r"https?://(creativecommons\.org/(?:licenses|publicdomain)/\S+|rightsstatements\.org/vocab/\S+)")
_THUMBNAIL_SIDE = 256


def manifest(site: Site) -> Node:
    fields, canvases = site.document.dublin_core, site.canvases()
    rights = [f"http://{found[1]}" for found in map(_RIGHTS.fullmatch, fields.get("rights", [])) if found]
    described = {
        "@context": CONTEXT,
        "id": site.address("manifest.json"),
        "type": "Manifest",
        "label": {"none": fields.get("title") or [site.document.name.rpartition("/")[2]]},
        "summary": fields.get("description") and _values(fields["description"]),
        "metadata": list(_metadata(site)),
        "rights": rights[0] if rights else None,
        "requiredStatement": fields.get("rights") and _statement("Rights", fields["rights"]),
        "viewingDirection": _direction(site, canvases),
        "thumbnail": [_image(site, canvas, _THUMBNAIL_SIDE) for canvas in canvases[:1] if canvas.page.width],
        "rendering": [
            {"id": site.address("text.txt"), "type": "Text", "format": "text/plain", "label": {"en": ["Text"]}}
        ],
        "service": _search_services(site),
        "items": [_canvas(site, canvas) for canvas in canvases],
    }
    return {name: value for name, value in described.items() if value}


def as_text(text: str) -> str:
    """Viewers take these values for HTML where they can, and a user's text must not become markup."""
    return f"<span>{html.escape(text, quote=False)}</span>" if re.search(r"<|&#?\w+;", text) else text


def _values(texts: list[str]) -> Node:
    return {"none": list(map(as_text, texts))}


def _statement(label: str, texts: list[str]) -> Node:
    return {"label": {"en": [label]}, "value": _values(texts)}


def _metadata(site: Site) -> Iterator[Node]:
    fields = dict(site.document.dublin_core)
    if site.document.identifier:
        fields["identifier"] = list(dict.fromkeys([site.document.identifier, *fields.get("identifier", [])]))
    yield from (_statement(name.capitalize(), fields[name]) for name in DUBLIN_CORE_ELEMENTS if name in fields)
    yield _statement("Text made by", [Edition(site.db, site.document, site.layer).provenance])


def _direction(site: Site, canvases: list[Canvas]) -> str:
    """As the imported manifest had it, else as the script of a few pages runs."""
    if (imported := site.db.get(ManifestRow, site.document.id)) and imported.direction:
        return imported.direction
    sample = (page_text(site.db, canvas.page).text for canvas in canvases[:: len(canvases) // 3 + 1])
    return "right-to-left" if is_right_to_left(" ".join(sample)) else "left-to-right"


def _search_services(site: Site) -> list[Node]:
    """A viewer appends its query to the id, which therefore carries none. Most viewers know only version 1."""
    first = {"@context": "http://iiif.io/api/search/1/context.json", "profile": "http://iiif.io/api/search/1/search"}
    return [
        {**first, "@id": f"{site.url}/search", "@type": "SearchService1", "label": "Search in this document"},
        {"id": f"{site.url}/search/2", "type": "SearchService2"},
    ]


def _canvas(site: Site, canvas: Canvas) -> Node:
    page, (width, height) = canvas.page, canvas.size
    shown: Node = {"id": canvas.id, "type": "Canvas", "label": {"none": [page.label or str(page.number)]}}
    shown |= {"width": width, "height": height, "items": []}
    if not page.width:
        return shown
    own = f"{site.url}/pages/{page.id}"
    image = _image(site, canvas, LONGEST_SIDE) | {"service": [reference(site.image_service(page.id))]}
    painting = {"id": f"{own}/painting", "type": "Annotation", "motivation": "painting", "target": canvas.id}
    return shown | {
        "thumbnail": [_image(site, canvas, _THUMBNAIL_SIDE)],
        "items": [{"id": f"{own}/paintings", "type": "AnnotationPage", "items": [painting | {"body": image}]}],
        "annotations": [{"id": site.address(f"pages/{page.id}/text.json"), "type": "AnnotationPage"}],
    }


def _image(site: Site, canvas: Canvas, longest: int) -> Node:
    width, height = fitted(canvas.size, longest)
    address = f"{site.image_service(canvas.page.id)}/full/{width},{height}/0/default.jpg"
    return {"id": address, "type": "Image", "format": "image/jpeg", "width": width, "height": height}


def text_annotations(site: Site, canvas: Canvas, text: PageText) -> Node:
    """One for each line that holds text."""
    address = site.address(f"pages/{canvas.page.id}/text.json")
    lines = enumerate(zip(text.layout.lines if text.layout else [], text.lines, strict=True), 1)
    return {
        "@context": [_GRANULARITY, CONTEXT],
        "id": address,
        "type": "AnnotationPage",
        "label": {"en": [f"Text made by {provenance(text.engine, Layer.HUMAN in text.layers)}"]},
        "items": [
            text_annotation(f"{address}#line-{number}", read.text, canvas.target(line.box))
            | {"textGranularity": "line"}
            for number, (line, read) in lines
            if read.text
        ],
    }


def text_annotation(address: str, text: str, target: str) -> Node:
    body = {"type": "TextualBody", "value": text, "format": "text/plain"}
    return {"id": address, "type": "Annotation", "motivation": "supplementing", "body": body, "target": target}
