"""Scan files to grey pages. A file's format is told by its content, never by its name."""

import math
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import cv2
import numpy as np
import pypdfium2 as pdfium
from PIL import ExifTags, Image, ImageOps, ImageSequence, UnidentifiedImageError

from unshelve_core.errors import TooLarge, UnreadableFile, UnshelveError
from unshelve_core.strips import Pixels

MOST_PIXELS = 300_000_000
MOST_PAGES = 5000
_MOST_PDF_PIXELS = 60_000_000
_FORMATS = ("PNG", "JPEG", "TIFF", "JPEG2000", "WEBP", "BMP", "GIF", "PPM")
_PDF_DPI = 300
_pdfium_lock = threading.Lock()  # PDFium is not thread-safe, even across documents.
Image.MAX_IMAGE_PIXELS = None  # MOST_PIXELS is checked page by page instead.


def page_sizes(path: Path, name: str) -> list[tuple[int, int]]:
    """Each page's width and height in pixels, without decoding any. `name` is for messages."""
    with _reading(name):
        if _is_pdf(path):
            with _pdfium_lock, closing(pdfium.PdfDocument(path)) as document:
                _check_count(len(document), name)
                return [_pdf_size(document, index) for index in range(len(document))]
        with Image.open(path, formats=_FORMATS) as image:
            if image.format != "TIFF":  # Other formats' further frames are previews or animation.
                return [_shown_size(image)]
            _check_count(getattr(image, "n_frames", 1), name)
            return [frame.size for frame in ImageSequence.Iterator(image)]


def decode_page(path: Path, index: int, name: str) -> Pixels:
    """One page as 8-bit grey. A PDF page that is one scan comes at the scan's own resolution."""
    with _reading(f"Page {index + 1} of {name}"):
        if _is_pdf(path):
            with (
                _pdfium_lock,
                closing(pdfium.PdfDocument(path)) as document,
                closing(document[index]) as page,
                closing(page.render(_pdf_scale(page), grayscale=True)) as bitmap,
            ):
                return np.array(bitmap.to_numpy()).reshape(bitmap.height, bitmap.width)
        with Image.open(path, formats=_FORMATS) as image:
            image.seek(index)
            if image.width * image.height > MOST_PIXELS:
                raise TooLarge(f"Page {index + 1} of {name} has more than {MOST_PIXELS:,} pixels. Scale it down.")
            image.draft("L", None)
            ImageOps.exif_transpose(image, in_place=True)
            return _grey(image)


def _grey(image: Image.Image) -> Pixels:
    if image.mode.startswith(("I", "F")):  # Pillow would clip these to 255.
        return np.asarray(cv2.normalize(np.asarray(image, np.float32), np.empty(0), 0, 255, cv2.NORM_MINMAX), np.uint8)
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    if image.mode == "1":  # Converting first would copy the page once more.
        return np.frombuffer(image.tobytes("raw", "L"), np.uint8).reshape(image.height, image.width)
    if image.mode == "LAB":
        image = image.getchannel("L")
    return np.asarray(image if image.mode == "L" else image.convert("L"))


def _shown_size(image: Image.Image) -> tuple[int, int]:
    sideways = "exif" in image.info and image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
    return (image.height, image.width) if sideways else image.size


def _is_pdf(path: Path) -> bool:
    with path.open("rb") as file:
        return b"%PDF-" in file.read(1024)


def _pdf_size(document: pdfium.PdfDocument, index: int) -> tuple[int, int]:
    try:
        with closing(document[index]) as page:
            scale = _pdf_scale(page)
            return math.ceil(page.get_width() * scale), math.ceil(page.get_height() * scale)
    except pdfium.PdfiumError:  # This page fails alone, when it is read.
        return 0, 0


def _pdf_scale(page: pdfium.PdfPage) -> float:
    """Pixels a point: those of the sharpest image that covers most of the page, else 300 an inch."""
    area = page.get_width() * page.get_height()
    scales = []
    for image in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE], max_depth=1):
        left, bottom, right, top = image.get_bounds()
        if (covered := (right - left) * (top - bottom)) > area / 2:
            scales.append(math.sqrt(math.prod(image.get_px_size()) / covered) * (1 - 1e-6))
    # Type over a coarse background image needs more pixels than the image has.
    typeset = any(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_TEXT], max_depth=1))
    scale = max([*scales, 200 / 72 * typeset]) if scales else _PDF_DPI / 72
    return float(min(scale, math.sqrt(_MOST_PDF_PIXELS / area)))


def _check_count(pages: int, name: str) -> None:
    if pages > MOST_PAGES:
        raise TooLarge(f"{name} has {pages:,} pages, and the limit is {MOST_PAGES:,}. Split it.")


@contextmanager
def _reading(what: str) -> Iterator[None]:
    try:
        yield
    except (UnshelveError, MemoryError):
        raise
    except UnidentifiedImageError as error:
        raise UnreadableFile(f"{what} is not a PDF or an image (PNG, JPEG, TIFF, JPEG 2000, WebP).") from error
    except pdfium.PdfiumError as error:
        locked = error.err_code == pdfium.raw.FPDF_ERR_PASSWORD
        cause = "is a PDF that needs a password" if locked else "is a damaged or cut PDF"
        raise UnreadableFile(f"{what} {cause}.") from error
    except Exception as error:  # Pillow's decoders raise a dozen kinds of error on damaged data.
        raise UnreadableFile(f"{what} is a damaged or cut image: {error}") from error
