"""Hits as the IIIF Content Search API has them, in its versions 1 and 2."""

from collections.abc import Iterator
from typing import NamedTuple

from unshelve.schemas.search import Hit
from unshelve_gateway.iiif.manifest import text_annotation
from unshelve_gateway.iiif.site import Site
from unshelve_gateway.iiif.values import Node


class _Placed(NamedTuple):
    hit: Hit
    targets: dict[str, str]
    """One for each line of the match, by the id of its annotation."""


def _placed(site: Site, hits: list[Hit]) -> Iterator[_Placed]:
    canvases = {canvas.page.id: canvas for canvas in site.canvases({hit.page_id for hit in hits})}
    for hit in hits:
        if canvas := canvases.get(hit.page_id):
            stem = f"{site.url}/pages/{hit.page_id}/hits/{hit.start}"
            yield _Placed(hit, {f"{stem}-{line}": canvas.target(box) for line, box in enumerate(hit.boxes)})


def version_1(site: Site, hits: list[Hit], address: str, following: str | None) -> Node:
    placed = list(_placed(site, hits))
    annotation = {"@type": "oa:Annotation", "motivation": "sc:painting"}
    return {
        "@context": ["http://iiif.io/api/presentation/2/context.json", "http://iiif.io/api/search/1/context.json"],
        "@id": address,
        "@type": "sc:AnnotationList",
        "resources": [
            {"@id": name, **annotation, "resource": {"@type": "cnt:ContentAsText", "chars": hit.match}, "on": target}
            for hit, targets in placed
            for name, target in targets.items()
        ],
        "hits": [
            {
                "@type": "search:Hit",
                "annotations": list(targets),
                **hit.model_dump(include={"before", "match", "after"}),
            }
            for hit, targets in placed
        ],
        **({"next": following} if following else {}),
    }


def version_2(site: Site, hits: list[Hit], address: str, following: str | None) -> Node:
    placed = list(_placed(site, hits))
    return {
        "@context": "http://iiif.io/api/search/2/context.json",
        "id": address,
        "type": "AnnotationPage",
        "items": [text_annotation(name, hit.match, on) for hit, targets in placed for name, on in targets.items()],
        "annotations": [{"type": "AnnotationPage", "items": [_context(*each) for each in placed]}],
        **({"next": {"id": following, "type": "AnnotationPage"}} if following else {}),
    }


def _context(hit: Hit, targets: dict[str, str]) -> Node:
    source = next(iter(targets))
    quote = {"type": "TextQuoteSelector", "prefix": hit.before, "exact": hit.match, "suffix": hit.after}
    target = {"type": "SpecificResource", "source": source, "selector": [quote]}
    return {"id": f"{source}/context", "type": "Annotation", "motivation": "contextualizing", "target": target}
