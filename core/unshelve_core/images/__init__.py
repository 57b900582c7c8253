"""Scan files to pages. A file's format is told by its content, never by its name."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray
from PIL import Image, UnidentifiedImageError

from unshelve_core.errors import TooLarge, UnreadableFile, UnshelveError
from unshelve_core.images import pdf, raster

MOST_PAGES = 5000


def page_sizes(path: Path, name: str) -> list[tuple[int, int]]:
    """Each page's width and height in pixels, without decoding any; 0 for a damaged one. `name` is for messages."""
    with reading(name):
        sizes = (pdf.sizes if pdf.is_pdf(path) else raster.sizes)(path, MOST_PAGES + 1)
    if len(sizes) > MOST_PAGES:
        raise TooLarge(f"{name} has more pages than the limit of {MOST_PAGES:,}. Split it.")
    return sizes


def may_have_several_pages(path: Path) -> bool:
    with suppress(UnreadableFile), reading(path.name):
        return pdf.is_pdf(path) or len(raster.sizes(path, 2)) > 1
    return False


def decode_page(path: Path, index: int, name: str) -> NDArray[np.uint8]:
    """One page as 8-bit grey. A PDF page that is one scan comes at the scan's own resolution."""
    with reading(f"Page {index + 1} of {name}"):
        return pdf.grey(path, index) if pdf.is_pdf(path) else raster.grey(path, index)


def picture(path: Path, index: int, name: str, longest: int | None = None) -> Image.Image:
    """One page as a viewer shows it, in grey or RGB, with no side longer than `longest`."""
    with reading(f"Page {index + 1} of {name}"):
        return (pdf.picture if pdf.is_pdf(path) else raster.picture)(path, index, longest)


@contextmanager
def reading(what: str) -> Iterator[None]:
    """Whatever a decoder raises becomes an error that names `what` and the cause."""
    try:
        yield
    except TooLarge as error:
        raise TooLarge(f"{what} {error}") from error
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
