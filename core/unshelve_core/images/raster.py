"""The pages of an image file as pixels."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps
from PIL.ExifTags import Base as Tag
from PIL.TiffImagePlugin import ImageFileDirectory_v2, TiffImageFile

from unshelve_core.errors import TooLarge

MOST_PIXELS = 300_000_000
_FORMATS = ("PNG", "JPEG", "TIFF", "JPEG2000", "WEBP", "BMP", "GIF", "PPM")
_SIDEWAYS = (5, 6, 7, 8)
_REDUCED_OR_MASK = 0b101
_MOST_FRAMES = 100_000
Image.MAX_IMAGE_PIXELS = None  # MOST_PIXELS is checked page by page instead.
warnings.filterwarnings("ignore", module="PIL.TiffImagePlugin")  # Damage is reported as the page's outcome.


class _Frame(NamedTuple):
    number: int
    size: tuple[int, int]


def sizes(path: Path, most: int) -> list[tuple[int, int]]:
    with Image.open(path, formats=_FORMATS) as image:
        if image.format == "TIFF":
            return [frame.size for frame in _tiff_pages(path)[:most]]
        # Other formats' further frames are previews or animation.
        sideways = "exif" in image.info and image.getexif().get(Tag.Orientation) in _SIDEWAYS
        return [(image.height, image.width) if sideways else image.size]


@contextmanager
def open_page(path: Path, index: int) -> Iterator[Image.Image]:
    """The page as the file has it, not yet decoded or turned."""
    with Image.open(path, formats=_FORMATS) as image:
        image.seek(_tiff_pages(path)[index].number if image.format == "TIFF" else index)
        if image.width * image.height > MOST_PIXELS:
            raise TooLarge(f"has more than {MOST_PIXELS:,} pixels. Scale it down.")
        yield image


def grey(path: Path, index: int) -> NDArray[np.uint8]:
    with open_page(path, index) as image:
        image.draft("L", None)
        ImageOps.exif_transpose(image, in_place=True)
        plain = on_paper(image)
        if plain.mode == "1":  # Converting first would copy the page once more.
            return np.frombuffer(plain.tobytes("raw", "L"), np.uint8).reshape(plain.height, plain.width)
        return np.asarray(plain if plain.mode == "L" else plain.convert("L"))


def picture(path: Path, index: int, longest: int | None) -> Image.Image:
    with open_page(path, index) as image:
        if longest:
            image.draft(None, (longest, longest))
        ImageOps.exif_transpose(image, in_place=True)
        plain = on_paper(image)
        shown = plain.convert("L" if plain.mode in ("1", "L") else "RGB")
    if longest:
        shown.thumbnail((longest, longest))
    return shown


def on_paper(image: Image.Image) -> Image.Image:
    """The image with at most 8 bits a sample, and white where it is transparent."""
    if image.mode.startswith(("I", "F")):  # Pillow would clip these to 255.
        return _eight_bits(image)
    if image.has_transparency_data:
        return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.getchannel("L") if image.mode == "LAB" else image


def _eight_bits(image: Image.Image) -> Image.Image:
    """Scanners keep 10 to 14 bits in 16. Stretching darkest to lightest would make ink of a blank page's grain."""
    samples = np.asarray(image)
    lightest = float(samples.max())
    white = next((2**bits - 1 for bits in (1, 8, 10, 12, 14, 16) if lightest < 2**bits), lightest)
    scaled = (samples.clip(0, white) * np.float32(255 / white)).round().astype(np.uint8)
    white_is_zero = isinstance(image, TiffImageFile) and image.tag_v2.get(Tag.PhotometricInterpretation) == 0
    return Image.fromarray(255 - scaled if white_is_zero else scaled)


def _tiff_pages(path: Path) -> list[_Frame]:
    status = path.stat()
    return _cached_tiff_pages(path, status.st_mtime_ns, status.st_size)


@lru_cache(32)
def _cached_tiff_pages(path: Path, *version: int) -> list[_Frame]:
    """Thumbnails and the levels of a pyramid are frames, but no pages."""
    with path.open("rb") as file:
        frames = [
            (_Frame(at, _size(tags)), _is_page(tags)) for at, tags in enumerate(islice(_tags(file), _MOST_FRAMES))
        ]
    return [frame for frame, is_page in frames if is_page] or [frames[0][0]]


def _tags(file: BinaryIO) -> Iterator[ImageFileDirectory_v2]:
    """Each frame's tags. Where the file is cut, the last has none, so that the loss shows as a failed page."""
    header = file.read(16)
    header = header if header[2] == 43 else header[:8]  # BigTIFF's is longer.
    offset, seen = ImageFileDirectory_v2(header).next, set()
    while offset and offset not in seen:
        seen.add(offset)
        tags = ImageFileDirectory_v2(header)
        tags.next = 0
        file.seek(offset)
        tags.load(file)
        yield tags
        offset = tags.next


def _size(tags: ImageFileDirectory_v2) -> tuple[int, int]:
    width, height = tags.get(Tag.ImageWidth, 0), tags.get(Tag.ImageLength, 0)
    return (height, width) if tags.get(Tag.Orientation) in _SIDEWAYS else (width, height)


def _is_page(tags: ImageFileDirectory_v2) -> bool:
    return not tags.get(Tag.NewSubfileType, 0) & _REDUCED_OR_MASK
