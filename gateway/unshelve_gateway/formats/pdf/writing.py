"""The PDF is made in parts of bounded size, which qpdf then joins without holding their images in memory."""

import tempfile
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pikepdf
from pikepdf import Array, Dictionary, Matrix, Name, Object, Pdf, String

from unshelve.schemas.documents import PageText
from unshelve_core.errors import TooLarge, UnreadableFile
from unshelve_core.images import reading
from unshelve_core.images.pdf import is_pdf
from unshelve_gateway.documents.tables import PageRow
from unshelve_gateway.formats import xml
from unshelve_gateway.formats.edition import Edition
from unshelve_gateway.formats.pdf import font
from unshelve_gateway.formats.pdf.backgrounds import Background, of_image, of_pdf_page
from unshelve_gateway.formats.pdf.scans import ScanImage, read_scan
from unshelve_gateway.formats.pdf.text_layer import FONT, text_layer
from unshelve_gateway.settings import settings, store

_PAGES_A_PART = 50
_BYTES_A_PART = 32 * 2**20
_BYTES_A_CHUNK = 2**20
_A4 = (595, 842)
_XMP_LISTS = {"creator", "date"}
_XMP_SETS = {"contributor", "language", "publisher", "relation", "subject", "type"}


def write(edition: Edition) -> Iterator[bytes]:
    with tempfile.TemporaryDirectory() as name:
        parts = list(_write_parts(edition, Path(name)))
        whole = parts[0] if len(parts) == 1 else Path(name, "whole.pdf")
        if len(parts) > 1:
            joining = ["qpdf", "--no-warn", "--decode-level=none", parts[0], "--pages", *parts, "--", whole]
            pikepdf.Job(list(map(str, joining))).run()
        file = whole.open("rb")
    with file:  # It has no name by now, so a download that breaks off leaves nothing behind.
        while chunk := file.read(_BYTES_A_CHUNK):
            yield chunk


def _write_parts(edition: Edition, folder: Path) -> Iterator[Path]:
    pages = _with_scans(edition)
    for number, page in enumerate(pages):
        with ExitStack() as opened:
            part = _Part(opened)
            part.add(*page)
            while not part.is_full and (following := next(pages, None)):
                part.add(*following)
            if number == 0:
                _describe(part.pdf, edition)
            yield part.save(folder / f"{number}.pdf")


def _with_scans(edition: Edition) -> Iterator[tuple[PageRow, PageText, Future[ScanImage | None]]]:
    """The next few pages' images are encoded meanwhile."""
    with ThreadPoolExecutor(settings().cores) as threads:
        waiting: deque[tuple[PageRow, PageText, Future[ScanImage | None]]] = deque()
        for row, text in edition.pages():
            waiting.append((row, text, threads.submit(_image, row)))
            if len(waiting) > settings().cores:
                yield waiting.popleft()
        yield from waiting


def _image(row: PageRow) -> ScanImage | None:
    path = store().path(row.scan.key)
    return None if is_pdf(path) else read_scan(path, row.index)


class _Part:
    def __init__(self, opened: ExitStack) -> None:
        self.pdf = opened.enter_context(pikepdf.new())
        self._opened, self._sources = opened, dict[str, Pdf]()
        self._codes, self._font = font.Codes(), self.pdf.make_indirect(Dictionary())
        self._labels: list[int | Object] = []
        self._bytes = 0

    @property
    def is_full(self) -> bool:
        return len(self.pdf.pages) >= _PAGES_A_PART or self._bytes >= _BYTES_A_PART

    def add(self, row: PageRow, text: PageText, image: Future[ScanImage | None]) -> None:
        """A damaged page keeps its place, empty but for a note of the cause."""
        try:
            with reading(f"Page {row.index + 1} of {row.scan_name}"):
                background = self._background(row, image.result()).turned(text.layout.turn if text.layout else 0)
            page = self._draw(background.within_limits(), text)
        except (UnreadableFile, TooLarge) as error:
            page = self._draw(Background([], _A4), text)
            note = Dictionary(Subtype=Name.Text, Rect=[40, 770, 70, 800], Contents=String(str(error)), Open=True)
            page.obj.Annots = Array([self.pdf.make_indirect(note)])
        label = Dictionary(P=String(text.label)) if text.label else Dictionary(S=Name.D, St=text.number)
        self._labels.extend([len(self.pdf.pages) - 1, label])

    def _background(self, row: PageRow, image: ScanImage | None) -> Background:
        if image:
            self._bytes += len(image.encoded.data)
            return of_image(self.pdf, image)
        path = store().path(row.scan.key)
        if row.scan_id not in self._sources:
            self._sources[row.scan_id] = self._opened.enter_context(pikepdf.open(path))
        source = self._sources[row.scan_id]
        self._bytes += path.stat().st_size // len(source.pages)
        return of_pdf_page(self.pdf, source, path, row.index)

    def _draw(self, background: Background, text: PageText) -> pikepdf.Page:
        page = self.pdf.add_blank_page(page_size=background.size)
        width, height = background.size
        parts = {f"/Scan{number}": part for number, part in enumerate(background.parts)}
        drawn = [
            b"q %s cm %s Do Q\n" % ((matrix @ Matrix(width, 0, 0, height, 0, 0)).encode(), name.encode())
            for name, (_, matrix) in parts.items()
        ]
        content = b"".join(drawn) + text_layer(text, background.size, self._codes).encode()
        page.obj.Contents = self.pdf.make_stream(content)
        objects = Dictionary({name: part for name, (part, _) in parts.items()})
        page.obj.Resources = Dictionary(XObject=objects, Font=Dictionary({FONT: self._font}))
        return page

    def save(self, path: Path) -> Path:
        for key, value in font.embed(self.pdf, self._codes).items():
            self._font[key] = value
        self.pdf.Root.PageLabels = Dictionary(Nums=Array(self._labels))
        self.pdf.save(path, min_version="1.7", stream_decode_level=pikepdf.StreamDecodeLevel.none)
        return path


def _describe(pdf: Pdf, edition: Edition) -> None:
    with pdf.open_metadata(set_pikepdf_as_editor=False) as xmp:
        for element, values in edition.document.catalogue_record.items():
            listed = values if element in _XMP_LISTS else set(values) if element in _XMP_SETS else "; ".join(values)
            xmp[f"dc:{element}"] = listed
        xmp["dc:format"] = "application/pdf"
        xmp["xmp:CreatorTool"] = edition.provenance
        xmp["pdf:Producer"] = xml.software()
