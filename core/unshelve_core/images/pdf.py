"""The pages of a PDF as pixels."""

import math
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray
from PIL import Image, ImageChops
from pypdfium2 import raw

_MOST_PIXELS = 60_000_000
_DRAWN_SCALE = 300 / 72
_LEAST_SCALE_FOR_TYPE = 200 / 72
_PATHS_OF_DRAWN_TYPE = 20
_lock = threading.Lock()  # PDFium is not thread-safe, even across documents.


def is_pdf(path: Path) -> bool:
    with path.open("rb") as file:
        return b"%PDF-" in file.read(1024)


@contextmanager
def open_page(path: Path, index: int) -> Iterator[pdfium.PdfPage]:
    with _lock, closing(pdfium.PdfDocument(path)) as document, closing(document[index]) as page:
        yield page


def sizes(path: Path, most: int) -> list[tuple[int, int]]:
    with _lock, closing(pdfium.PdfDocument(path)) as document:
        if len(document) >= most:
            return [(0, 0)] * most
        return [_size(document, index) for index in range(len(document))]


def grey(path: Path, index: int) -> NDArray[np.uint8]:
    with open_page(path, index) as page, closing(page.render(scale_of(page), grayscale=True)) as bitmap:
        return np.array(bitmap.to_numpy()).reshape(bitmap.height, bitmap.width)


def picture(path: Path, index: int, longest: int | None) -> Image.Image:
    with open_page(path, index) as page:
        scale = min(scale_of(page), (longest or math.inf) / max(page.get_size()) * (1 - 1e-6))
        return _render(page, scale)


def type_alone(path: Path, index: int) -> Image.Image | None:
    """The page where its type shows, and transparent elsewhere. None where all its text is hidden."""
    with open_page(path, index) as page:
        if not _contents(page, page.get_width() * page.get_height()).texts:
            return None
        scale = min(_DRAWN_SCALE, math.sqrt(_MOST_PIXELS / 4 / math.prod(page.get_size())))
        whole = _render(page, scale)
        for text in page.get_objects([raw.FPDF_PAGEOBJ_TEXT]):
            raw.FPDFPageObj_SetIsActive(text, False)
        bare = _render(page, scale)
    differs = ImageChops.difference(whole, bare).convert("L").point(lambda value: 255 * (value > 0))
    return Image.composite(whole.convert("RGBA"), Image.new("RGBA", whole.size), differs)


def _render(page: pdfium.PdfPage, scale: float) -> Image.Image:
    with closing(page.render(scale)) as bitmap:
        image: Image.Image = bitmap.to_pil().convert("RGB")
        return image


def _size(document: pdfium.PdfDocument, index: int) -> tuple[int, int]:
    try:
        with closing(document[index]) as page:
            scale = scale_of(page)
            return math.ceil(page.get_width() * scale), math.ceil(page.get_height() * scale)
    except pdfium.PdfiumError:  # This page fails alone, when it is read.
        return 0, 0


class _Placed(NamedTuple):
    area: float
    scale: float


class _Contents(NamedTuple):
    images: list[_Placed]
    texts: int
    paths: int


def scale_of(page: pdfium.PdfPage) -> float:
    """Pixels a point: those of the page's scan, or 300 an inch where it is typeset."""
    area = page.get_width() * page.get_height()
    images, texts, paths = _contents(page, area)
    typeset = texts > 0 or paths >= _PATHS_OF_DRAWN_TYPE
    largest = max((image.area for image in images), default=0)
    if not images or (typeset and sum(image.area for image in images) < area / 2):
        scale = _DRAWN_SCALE
    else:
        # A compressed scan may be a coarse background under sharp masks. A stamp or a logo does not count.
        scale = max(image.scale for image in images if image.area > largest / 10) * (1 - 1e-6)
        scale = max(scale, _LEAST_SCALE_FOR_TYPE * typeset)
    return min(scale, math.sqrt(_MOST_PIXELS / area))


def _contents(page: pdfium.PdfPage, area: float) -> _Contents:
    """Text that is invisible or under the scan is an earlier OCR's, and does not count."""
    images, texts, paths = [], 0, 0
    matrices = {-1: pdfium.PdfMatrix()}
    for item in page.get_objects():
        if item.type == raw.FPDF_PAGEOBJ_TEXT:
            texts += raw.FPDFTextObj_GetTextRenderMode(item) != raw.FPDF_TEXTRENDERMODE_INVISIBLE
        elif item.type == raw.FPDF_PAGEOBJ_PATH:
            paths += 1
        elif item.type == raw.FPDF_PAGEOBJ_FORM:
            matrices[item.level] = item.get_matrix().multiply(matrices[item.level - 1])
        elif item.type == raw.FPDF_PAGEOBJ_IMAGE:
            matrix = item.get_matrix().multiply(matrices[item.level - 1])
            across, down = math.hypot(matrix.a, matrix.b), math.hypot(matrix.c, matrix.d)
            width, height = item.get_px_size()
            if across * down > 0 and width * height > 0:
                images.append(_Placed(across * down, max(width / across, height / down)))
                if across * down > 0.9 * area:
                    texts = 0
    return _Contents(images, texts, paths)
