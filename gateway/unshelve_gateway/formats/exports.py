"""The exports, by format."""

from collections.abc import Callable, Iterable, Iterator

from unshelve.choices import DocumentFormat, PageFormat
from unshelve.schemas.documents import Document, PageText
from unshelve_core.page import Layout
from unshelve_gateway.formats import alto, hocr, page_xml


def _text(document: Document, pages: Iterable[PageText]) -> Iterator[bytes]:
    """Every page keeps its place between the form feeds, a blank or failed one too."""
    for page in pages:
        yield ("\f" * (page.number > 1) + page.text + "\n" * bool(page.text)).encode()


def _json(document: Document, pages: Iterable[PageText]) -> Iterator[bytes]:
    """A `DocumentText`, written a page at a time."""
    yield f'{{"document":{document.model_dump_json()},"pages":['.encode()
    for page in pages:
        yield ("," * (page.number > 1) + "\n" + page.model_dump_json()).encode()
    yield b"\n]}\n"


DOCUMENT_WRITERS: dict[DocumentFormat, Callable[[Document, Iterable[PageText]], Iterator[bytes]]] = {
    DocumentFormat.TXT: _text,
    DocumentFormat.JSON: _json,
}
PAGE_WRITERS: dict[PageFormat, Callable[[Document, PageText, Layout], bytes]] = {
    PageFormat.ALTO: alto.write,
    PageFormat.PAGE: page_xml.write,
    PageFormat.HOCR: hocr.write,
}
MEDIA_TYPES: dict[DocumentFormat | PageFormat, str] = {
    DocumentFormat.TXT: "text/plain",
    DocumentFormat.JSON: "application/json",
    PageFormat.ALTO: "application/alto+xml",
    PageFormat.PAGE: "application/vnd.prima.page+xml",
    PageFormat.HOCR: "text/vnd.hocr+html",
}
