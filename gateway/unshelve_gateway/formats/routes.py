"""The routes of exports."""

from collections.abc import Iterable
from typing import Any, Literal

from fastapi import APIRouter, Response

from unshelve.choices import DocumentFormat, Layer, PageFormat
from unshelve.schemas.documents import DocumentText
from unshelve_gateway.dependencies import Db, TheDocument, ThePage, TheProject
from unshelve_gateway.documents.text_routes import TopLayer
from unshelve_gateway.formats import ground_truth
from unshelve_gateway.formats.exports import MEDIA_TYPES, ZIP, Format, respond, respond_page, send
from unshelve_gateway.formats.leaf import provenance

router = APIRouter(tags=["exports"])


def _files(media_types: Iterable[str], **more: Any) -> dict[str, Any]:
    reply = {"description": "The file.", "content": {each: {} for each in media_types}, **more}
    return {"response_class": Response, "responses": {200: reply}}


@router.get(
    "/documents/{document_id}/export/{format}",
    **_files(map(MEDIA_TYPES.__getitem__, DocumentFormat), model=DocumentText),
)
def export_document(db: Db, document: TheDocument, format: Format, layer: TopLayer = Layer.HUMAN) -> Response:
    """`txt` has a form feed between pages. `json` has every line and word, with boxes and confidence.

    `pdf` has the original images under invisible text. `mets` is a ZIP file of the originals, ALTO and `mets.xml`.
    A format that holds one page gives a ZIP file of them all. The header `Unshelve-Engine` says what made the text.
    """
    return respond(db, document, format, layer)


@router.get(
    "/documents/{document_id}/pages/{number}/export/{format}", **_files(map(MEDIA_TYPES.__getitem__, PageFormat))
)
def export_page(
    db: Db, document: TheDocument, page: ThePage, format: PageFormat, layer: TopLayer = Layer.HUMAN
) -> Response:
    """One page as ALTO 4.4, PAGE 2019, hOCR or text, or as the JPEG that their boxes fit."""
    return respond_page(db, document, page, format, layer)


@router.get("/projects/{project}/ground-truth", **_files([ZIP]))
def export_ground_truth(db: Db, project: TheProject, format: Literal["alto", "page"] = "alto") -> Response:
    """Every line that people typed, with its page's image, as a ZIP file that kraken and eScriptorium train on."""
    files = ground_truth.write(db, project, PageFormat(format))
    return send(files, ZIP, f"{project.name}.ground-truth.zip", provenance(None, True))
