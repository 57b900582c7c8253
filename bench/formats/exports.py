"""The exports of three books' test pages: their schemas, the text in their PDFs, and their way back in."""

import io
import zipfile
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from bench.reading.books import MODELS
from tests.exported import by_pdfium, by_pdftotext, lines_in, schema
from tests.suite import Server
from unshelve.choices import DocumentFormat, PageFormat, TextRole
from unshelve.schemas.documents import Document, PageText
from unshelve.sources import Source, find_scans
from unshelve_core.error_rates import error_rates

_BOOKS = "greek", "arabic", "sanskrit"


def measure(server: Server, data: Path, work: Path) -> Iterator[str]:
    for book in _BOOKS:
        project, sources = (
            server.client.open_project(book).name,
            find_scans([data / "books" / book / "test"], True).scans,
        )
        (document,), _ = server.digitize(project, sources, language=MODELS[book])
        pages = [server.client.page(document.id, number) for number in range(1, document.pages + 1)]
        yield f"{book}, {len(pages)} pages"
        yield from _schemas(server, document, data / "formats/schemas")
        (work / f"{book}.pdf").write_bytes(pdf := server.client.export(document.id, DocumentFormat.PDF))
        yield from _pdf_text(pdf, pages)
        for format in (PageFormat.ALTO, PageFormat.PAGE):
            yield _way_back(server, project, document, pages, sources[0], format, work)


def _schemas(server: Server, document: Document, folder: Path) -> Iterator[str]:
    for format in (PageFormat.ALTO, PageFormat.PAGE, DocumentFormat.METS):
        package = zipfile.ZipFile(io.BytesIO(server.client.export(document.id, format)))
        names = ["mets.xml"] if format is DocumentFormat.METS else package.namelist()
        valid = sum(schema(folder, format).validate(etree.fromstring(package.read(name))) for name in names)
        yield f"  {format}: {valid} of {len(names)} pass the schema"


def _pdf_text(pdf: bytes, pages: list[PageText]) -> Iterator[str]:
    stored = [lines_in(page.text) for page in pages]
    readers = {"pdfium": by_pdfium(pdf), "pdftotext": by_pdftotext(pdf), "pdftotext -raw": by_pdftotext(pdf, "-raw")}
    for name, taken in readers.items():
        pairs = [(" ".join(own), " ".join(other)) for own, other in zip(taken, stored, strict=True)]
        equal, same_words = sum(a == b for a, b in pairs), sum(sorted(a.split()) == sorted(b.split()) for a, b in pairs)
        yield f"  {name}: {equal} pages equal, {same_words} but for order, CER {error_rates(pairs).cer:.2f}"


def _way_back(
    server: Server,
    project: str,
    document: Document,
    pages: list[PageText],
    folder: Source,
    format: PageFormat,
    work: Path,
) -> str:
    sources = []
    for page, scan in zip(pages, folder.members, strict=True):
        file = work / format.file_name(project, page.number)
        file.write_bytes(server.client.export_page(document.id, page.number, format))
        sources.append(Source(scan, scan.name, file, text_as=TextRole.FIRST_PASS))
    again = [server.client.page(each.id, 1) for each in server.client.upload(project, sources)]
    same = sum(_substance(before) == _substance(after) for before, after in zip(pages, again, strict=True))
    return f"  {format} imported again: {same} pages have the same lines, ids, outlines, words, boxes and confidences"


def _substance(page: PageText) -> object:
    shapes = [(line.id, line.polygon, line.baseline) for line in page.layout.lines]
    return page.layout.turn, shapes, [(line.text, line.words) for line in page.lines]
