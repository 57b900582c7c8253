"""The exports, by format, as replies."""

import io
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice
from urllib.parse import quote

from fastapi import Response
from fastapi.responses import StreamingResponse
from sqlmodel import Session, col, select

from unshelve.choices import DocumentFormat, Layer, PageFormat
from unshelve.file_names import FAILED_SUFFIX, safe_name, stem_of
from unshelve.schemas.documents import PageText
from unshelve_core.errors import Conflict, TooLarge, UnreadableFile, UnshelveError
from unshelve_core.images import picture
from unshelve_gateway.documents.layers import page_text
from unshelve_gateway.documents.tables import DocumentRow, PageRow
from unshelve_gateway.formats import alto, hocr, mets_writing, page_xml, tei
from unshelve_gateway.formats.edition import Edition
from unshelve_gateway.formats.leaf import Leaf
from unshelve_gateway.formats.pdf import writing as pdf
from unshelve_gateway.formats.zipping import Member, zipped
from unshelve_gateway.settings import store

Format = DocumentFormat | PageFormat
ZIP = "application/zip"
_BYTES_A_CHUNK = 2**18
_LONGEST_JPEG_SIDE = 65_500


def _lines(page: PageText) -> bytes:
    return (page.text + "\n" * bool(page.text)).encode()


def _text(edition: Edition) -> Iterator[bytes]:
    """Every page keeps its place between the form feeds, a blank or failed one too."""
    for place, (_, page) in enumerate(edition.pages()):
        yield b"\f" * bool(place) + _lines(page)


def _json(edition: Edition) -> Iterator[bytes]:
    """A `DocumentText`, written a page at a time."""
    yield f'{{"document":{edition.document.model_dump_json()},"pages":['.encode()
    for place, (_, page) in enumerate(edition.pages()):
        yield ("," * bool(place) + "\n" + page.model_dump_json()).encode()
    yield b"\n]}\n"


def _jpeg(leaf: Leaf) -> bytes:
    file, scan = io.BytesIO(), leaf.scan.scan
    picture(store().path(scan.key), leaf.scan.index, scan.name, _LONGEST_JPEG_SIDE).save(file, "JPEG", quality=85)
    return file.getvalue()


def _each_page(format: PageFormat, edition: Edition) -> Iterator[Member]:
    """A damaged scan gives no image, and a note of the cause stands in its place."""
    stem = stem_of(safe_name(edition.row.name))
    for number, (row, text) in enumerate(edition.pages(), 1):
        try:
            content = PAGE_WRITERS[format](edition.leaf(row, text))
        except (UnreadableFile, TooLarge) as error:
            yield Member(f"{stem}.{number:04}.{FAILED_SUFFIX}", [str(error).encode()])
        else:
            yield Member(format.file_name(stem, number), [content], is_text=format is not PageFormat.JPG)


def _zip_of_pages(format: PageFormat, edition: Edition) -> Iterator[bytes]:
    return zipped(_each_page(format, edition))


PAGE_WRITERS: dict[PageFormat, Callable[[Leaf], bytes]] = {
    PageFormat.ALTO: alto.write,
    PageFormat.PAGE: page_xml.write,
    PageFormat.HOCR: hocr.write,
    PageFormat.PAGE_TXT: lambda leaf: _lines(leaf.page),
    PageFormat.JPG: _jpeg,
}
_WRITERS: dict[Format, Callable[[Edition], Iterator[bytes]]] = {
    DocumentFormat.TXT: _text,
    DocumentFormat.JSON: _json,
    DocumentFormat.TEI: tei.write,
    DocumentFormat.PDF: pdf.write,
    DocumentFormat.METS: mets_writing.write,
    **{format: partial(_zip_of_pages, format) for format in PageFormat},
}
MEDIA_TYPES: dict[Format, str] = {
    DocumentFormat.TXT: "text/plain",
    DocumentFormat.JSON: "application/json",
    DocumentFormat.TEI: "application/tei+xml",
    DocumentFormat.PDF: "application/pdf",
    DocumentFormat.METS: ZIP,
    PageFormat.ALTO: "application/alto+xml",
    PageFormat.PAGE: "application/vnd.prima.page+xml",
    PageFormat.HOCR: "text/vnd.hocr+html",
    PageFormat.PAGE_TXT: "text/plain",
    PageFormat.JPG: "image/jpeg",
}


def respond(db: Session, document: DocumentRow, format: Format, top: Layer = Layer.HUMAN) -> Response:
    """A format that holds one page gives a ZIP file of them all."""
    if document.problem:
        raise UnshelveError.from_problem(document.problem)
    read_pages = select(PageRow.id).where(PageRow.document_id == document.id, col(PageRow.layout).is_not(None))
    if db.exec(read_pages.limit(1)).first() is None:
        raise Conflict(f"No page of {document.name} has been read. Start a digitize job, or see its outcomes.")
    edition, stem = Edition(db, document, top), stem_of(safe_name(document.name))
    if isinstance(format, DocumentFormat):
        name, media_type = format.file_name(stem), MEDIA_TYPES[format]
    else:
        name, media_type = f"{stem}.{format}.zip", ZIP
    return send(_WRITERS[format](edition), media_type, name, edition.provenance)


def respond_page(
    db: Session, document: DocumentRow, page: PageRow, format: PageFormat, top: Layer = Layer.HUMAN
) -> Response:
    if page.layout is None:
        raise Conflict(f"Page {page.number} of {document.name} has not been read. Start a digitize job.")
    leaf = Edition(db, document, top).leaf(page, page_text(db, page, top))
    name = format.file_name(stem_of(safe_name(document.name)), page.number)
    return send(iter([PAGE_WRITERS[format](leaf)]), MEDIA_TYPES[format], name, leaf.provenance)


def send(parts: Iterator[bytes], media_type: str, name: str, provenance: str) -> Response:
    """The start is made at once, so that an early error is a problem detail and a small file is not streamed."""
    headers = {
        "Content-Disposition": f"{'attachment' if media_type == ZIP else 'inline'}; filename*=UTF-8''{quote(name)}",
        "Unshelve-Engine": quote(provenance, safe=" ,:()+")[:2000],
        "X-Content-Type-Options": "nosniff",
    }
    chunks = _chunks(parts)
    start = list(islice(chunks, 2))
    if len(start) < 2:
        return Response(b"".join(start), media_type=media_type, headers=headers)
    return StreamingResponse(chain(start, chunks), media_type=media_type, headers=headers)


def _chunks(parts: Iterator[bytes]) -> Iterator[bytes]:
    """Each chunk costs a change of thread, so small parts go together."""
    chunk = bytearray()
    for part in parts:
        chunk += part
        if len(chunk) >= _BYTES_A_CHUNK:
            yield bytes(chunk)
            chunk.clear()
    if chunk:
        yield bytes(chunk)
