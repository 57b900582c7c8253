"""The routes of one document's manifest and all that it links to. They exist twice: with a key, and published."""

from collections.abc import Callable
from typing import Annotated, Any

from fastapi import APIRouter, Header, Query, Response
from fastapi.responses import FileResponse
from pydantic_core import to_json

from unshelve.choices import DocumentFormat, Layer, Match
from unshelve.schemas.search import Hit
from unshelve_core.errors import Conflict, NotFound
from unshelve_gateway.documents.layers import page_text
from unshelve_gateway.formats.exports import respond
from unshelve_gateway.iiif.content_search import version_1, version_2
from unshelve_gateway.iiif.derivatives import Derivative
from unshelve_gateway.iiif.manifest import CONTEXT, manifest, text_annotations
from unshelve_gateway.iiif.site import Canvas, Site
from unshelve_gateway.iiif.values import Node
from unshelve_gateway.paging import Cursor
from unshelve_gateway.projects.tables import ProjectRow
from unshelve_gateway.search.hits import Search, search
from unshelve_gateway.search.routes import QueryText

_HITS_A_REPLY = 200
_Match = Annotated[Match | None, Query(description="Unset, as the document was published.")]
_Writer = Callable[[Site, list[Hit], str, str | None], Node]


class _JsonLd(Response):
    media_type = f'application/ld+json;profile="{CONTEXT}"'

    def render(self, content: Any) -> bytes:
        return to_json(content)


def site_router(the_site: Any, verb: str) -> APIRouter:
    """`the_site` is the annotated dependency that finds the document. `verb` keeps the operations' names apart."""
    router = APIRouter(default_response_class=_JsonLd)

    @router.get("/manifest.json", name=f"{verb}_manifest")
    def get_manifest(site: the_site) -> Response:
        """IIIF Presentation 3, with a page's text as annotations and with Content Search."""
        if not site.document.pages:
            raise Conflict("The document has no pages.")
        return _JsonLd(manifest(site))

    @router.get(
        "/text.txt", name=f"{verb}_text", response_class=Response, responses={200: {"content": {"text/plain": {}}}}
    )
    def get_text(site: the_site) -> Response:
        """With a form feed between pages."""
        return respond(site.db, site.document, DocumentFormat.TXT, site.layer)

    @router.get("/pages/{page_id}/text.json", name=f"{verb}_annotations")
    def get_annotations(site: the_site, page_id: str) -> Response:
        """One annotation for each line."""
        canvas = _canvas(site, page_id)
        return _JsonLd(text_annotations(site, canvas, page_text(site.db, canvas.page, site.layer)))

    @router.get(
        "/pages/{page_id}/{derivative}.jpg",
        name=f"{verb}_jpeg",
        response_class=Response,
        responses={200: {"content": {"image/jpeg": {}}}},
    )
    def get_jpeg(
        site: the_site, page_id: str, derivative: Derivative, if_none_match: Annotated[str, Header()] = ""
    ) -> Response:
        """At most 4,096 pixels on the longer side, or 256 for a thumbnail."""
        page = _canvas(site, page_id).page
        headers = {"ETag": f'"{page.scan_id[:16]}-{page.index}"'}
        if headers["ETag"] in if_none_match:
            return Response(status_code=304, headers=headers)
        site.db.close()  # The wait for a turn at decoding must not hold a connection.
        return FileResponse(derivative.file_for(page), headers=headers, media_type="image/jpeg")

    @router.get("/search", name=f"{verb}_content_search_1")
    def search_1(site: the_site, q: QueryText = "", match: _Match = None, cursor: Cursor = None) -> Response:
        """IIIF Content Search 1."""
        return _search(site, "search", version_1, q, match or site.match, cursor)

    @router.get("/search/2", name=f"{verb}_content_search_2")
    def search_2(site: the_site, q: QueryText = "", match: _Match = None, cursor: Cursor = None) -> Response:
        """IIIF Content Search 2."""
        return _search(site, "search/2", version_2, q, match or site.match, cursor)

    return router


def _canvas(site: Site, page_id: str) -> Canvas:
    if not (found := site.canvases([page_id])):
        raise NotFound(f"The document has no page {page_id}.")
    return found[0]


def _search(site: Site, part: str, write: _Writer, text: str, match: Match, cursor: str | None) -> Response:
    """A standardized spelling finds the faithful one too, which shows nothing that is not shown anyway."""
    layer = Layer.STANDARDIZED if site.layer is Layer.HUMAN else site.layer
    project = site.db.get_one(ProjectRow, site.document.project_id)
    found = search(site.db, project, Search(text, match, layer, site.document.id), _HITS_A_REPLY, cursor)
    address = site.address(part, q=text, match=match, **({"cursor": cursor} if cursor else {}))
    following = found.next and site.address(part, q=text, match=match, cursor=found.next)
    return _JsonLd(write(site, found.items, address, following), media_type="application/ld+json")
