"""The routes of one document's manifest and all that it links to. They exist twice: with a key, and published."""

from collections.abc import Callable
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Header, Query, Request, Response
from fastapi.responses import RedirectResponse
from pydantic_core import to_json

from unshelve.choices import DocumentFormat, Layer, Match
from unshelve.schemas.search import Hit
from unshelve_core.errors import Conflict, NotFound
from unshelve_gateway.documents.layers import page_text
from unshelve_gateway.formats.exports import respond
from unshelve_gateway.iiif.content_search import version_1, version_2
from unshelve_gateway.iiif.derivatives import render
from unshelve_gateway.iiif.image_service import information, read_region, read_size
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
    media_type = "application/ld+json"

    def render(self, content: Any) -> bytes:
        return to_json(content)


class _Jpeg(Response):
    media_type = "image/jpeg"


class _Text(Response):
    media_type = "text/plain"


async def _site(request: Request) -> Site:
    site: Site = request.state.site
    return site


_Site = Annotated[Site, Depends(_site)]


def _canvas(site: _Site, page_id: str) -> Canvas:
    if not (found := site.canvases([page_id])):
        raise NotFound(f"The document has no page {page_id}.")
    return found[0]


_Canvas = Annotated[Canvas, Depends(_canvas)]
site_router = APIRouter(default_response_class=_JsonLd)
"""Include it with a dependency that decides who may see what, and sets `request.state.site`."""


@site_router.get("/manifest.json")
def get_manifest(site: _Site) -> Response:
    """IIIF Presentation 3, with each page's text as annotations, and with Content Search."""
    if not site.document.pages:
        raise Conflict("The document has no pages.")
    return _JsonLd(manifest(site), media_type=f'{_JsonLd.media_type};profile="{CONTEXT}"')


@site_router.get("/text.txt", response_class=_Text)
def get_text(site: _Site) -> Response:
    """With a form feed between pages."""
    response = respond(site.db, site.document, DocumentFormat.TXT, site.layer)
    del response.headers["Content-Disposition"]  # Where there is a title, the file's name is not published.
    return response


@site_router.get("/pages/{page_id}/text.json")
def get_annotations(site: _Site, canvas: _Canvas) -> Response:
    """One annotation for each line."""
    return _JsonLd(text_annotations(site, canvas, page_text(site.db, canvas.page, site.layer)))


@site_router.get("/pages/{page_id}/image", include_in_schema=False)
def go_to_image_information(site: _Site, canvas: _Canvas) -> Response:
    return RedirectResponse(f"{site.image_service(canvas.page.id)}/info.json", 303)


@site_router.get("/pages/{page_id}/image/info.json")
def get_image_information(site: _Site, canvas: _Canvas) -> Response:
    """IIIF Image API 3, level 1."""
    return _JsonLd(information(site.image_service(canvas.page.id), canvas.size))


@site_router.get("/pages/{page_id}/image/{region}/{size}/0/default.jpg", response_class=_Jpeg)
def get_image(
    site: _Site, canvas: _Canvas, region: str, size: str, if_none_match: Annotated[str, Header()] = ""
) -> Response:
    """`full/max` is the whole page, with at most 4,096 pixels on a side."""
    part, tag = read_region(region, canvas.size), f'"{canvas.page.scan_id[:16]}-{canvas.page.index}"'
    if tag in if_none_match:
        return Response(status_code=304, headers={"ETag": tag})
    site.db.close()  # The wait for a turn at decoding must not hold a connection.
    return _Jpeg(render(canvas, part, read_size(size, part)), headers={"ETag": tag})


@site_router.get("/search")
def search_content_1(site: _Site, q: QueryText = "", match: _Match = None, cursor: Cursor = None) -> Response:
    """IIIF Content Search 1."""
    return _search(site, "search", version_1, q, match or site.match, cursor)


@site_router.get("/search/2")
def search_content_2(site: _Site, q: QueryText = "", match: _Match = None, cursor: Cursor = None) -> Response:
    """IIIF Content Search 2."""
    return _search(site, "search/2", version_2, q, match or site.match, cursor)


def _search(site: Site, part: str, write: _Writer, text: str, match: Match, cursor: str | None) -> Response:
    """A standardized spelling finds the faithful one too, which shows nothing that is not shown anyway."""
    layer = Layer.STANDARDIZED if site.layer is Layer.HUMAN else site.layer
    project = site.db.get_one(ProjectRow, site.document.project_id)
    found = search(site.db, project, Search(text, match, layer, site.document.id), _HITS_A_REPLY, cursor)
    address = site.address(part, q=text, match=match, **({"cursor": cursor} if cursor else {}))
    following = found.next and site.address(part, q=text, match=match, cursor=found.next)
    return _JsonLd(write(site, found.items, address, following))
