"""An image file's page as a PDF image. No pixel is changed: the file's own bytes go in where PDF can take them."""

import io
import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from pikepdf import Array, Dictionary, Name, Object, Pdf
from PIL import Image, ImageOps
from PIL.ExifTags import Base as Tag
from PIL.TiffImagePlugin import TiffImageFile

from unshelve_core.images import raster

_SPACES = {1: Name.DeviceGray, 3: Name.DeviceRGB, 4: Name.DeviceCMYK}
_PROFILE_SPACES = {1: b"GRAY", 3: b"RGB ", 4: b"CMYK"}
_USUAL_DPI = 300


@dataclass(frozen=True)
class Encoded:
    size: tuple[int, int]
    data: bytes
    filter: Name
    channels: int
    bits: int = 8
    parameters: dict[str, object] = field(default_factory=dict)
    palette: bytes | None = None
    is_inverted: bool = False
    orientation: int = 1
    """EXIF's, where it is still to be applied."""


@dataclass(frozen=True)
class ScanImage:
    encoded: Encoded
    dpi: tuple[float, float]
    profile: bytes | None

    def embed(self, pdf: Pdf) -> Object:
        own = self.encoded
        image = pdf.make_stream(own.data, Type=Name.XObject, Subtype=Name.Image, Filter=own.filter)
        image.Width, image.Height = own.size
        image.ColorSpace, image.BitsPerComponent = self._colour_space(pdf), own.bits
        if own.parameters:
            image.DecodeParms = Dictionary({f"/{name}": value for name, value in own.parameters.items()})
        if own.is_inverted:
            image.Decode = Array([1, 0] * own.channels)
        return image

    def _colour_space(self, pdf: Pdf) -> Object:
        channels, palette = self.encoded.channels, self.encoded.palette
        if palette:
            return Array([Name.Indexed, Name.DeviceRGB, len(palette) // 3 - 1, palette])
        if self.profile and self.profile[16:20] == _PROFILE_SPACES[channels] and self.encoded.bits > 1:
            return Array([Name.ICCBased, pdf.make_stream(self.profile, N=channels)])
        return _SPACES[channels]


def read_scan(path: Path, index: int) -> ScanImage:
    with raster.open_page(path, index) as image:
        dpi, profile = _resolution(image), image.info.get("icc_profile")
        return ScanImage(_as_it_is(image, path) or _anew(image), dpi, profile)


def _resolution(image: Image.Image) -> tuple[float, float]:
    """Cameras and editors write 72 or 96 where they know none."""
    across, down = map(float, image.info.get("dpi", (0, 0)))
    return (across, down) if max(across, down) > 97 and min(across, down) > 50 else (_USUAL_DPI, _USUAL_DPI)


def _as_it_is(image: Image.Image, path: Path) -> Encoded | None:
    channels, orientation = len(image.getbands()), image.getexif().get(Tag.Orientation) if "exif" in image.info else 1
    if image.format in ("JPEG", "MPO"):
        inverted = image.mode == "CMYK" and "adobe" in image.info
        return Encoded(
            image.size, path.read_bytes(), Name.DCTDecode, channels, is_inverted=inverted, orientation=orientation or 1
        )
    if image.format == "JPEG2000" and image.mode in ("L", "RGB"):
        return Encoded(image.size, path.read_bytes(), Name.JPXDecode, channels)
    plain = image.mode in ("1", "L", "P", "RGB") and not (image.has_transparency_data or image.info.get("interlace"))
    if image.format == "PNG" and plain and orientation in (None, 1):
        return _of_png(path.read_bytes())
    return _of_fax(image) if isinstance(image, TiffImageFile) and _is_plain_fax(image) else None


def _is_plain_fax(image: TiffImageFile) -> bool:
    tags = image.tag_v2
    in_order = tags.get(Tag.FillOrder, 1) == tags.get(Tag.Orientation, 1) == 1
    return image.info.get("compression") == "group4" and in_order and len(tags.get(Tag.StripOffsets, ())) == 1


def _of_fax(image: TiffImageFile) -> Encoded:
    tags, file = image.tag_v2, image.fp
    assert file is not None
    file.seek(tags[Tag.StripOffsets][0])
    black_is_1 = tags.get(Tag.PhotometricInterpretation) == 1
    parameters: dict[str, object] = {"K": -1, "Columns": image.width, "Rows": image.height, "BlackIs1": black_is_1}
    return Encoded(image.size, file.read(tags[Tag.StripByteCounts][0]), Name.CCITTFaxDecode, 1, 1, parameters)


def _anew(image: Image.Image) -> Encoded:
    ImageOps.exif_transpose(image, in_place=True)
    plain = raster.on_paper(image)
    if plain.mode == "1":
        return _as_fax(plain)
    if plain.mode == "CMYK":
        return Encoded(plain.size, zlib.compress(plain.tobytes(), 1), Name.FlateDecode, 4)
    return as_flate(plain if plain.mode in ("L", "P") else plain.convert("RGB"))


def as_flate(image: Image.Image) -> Encoded:
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=1)
    return _of_png(file.getvalue())


def _of_png(content: bytes) -> Encoded:
    """PDF reads a PNG's compressed rows as they are."""
    chunks = list(_png_chunks(content))
    width, height, bits, kind = struct.unpack(">IIBB", chunks[0][1][:10])
    channels = 3 if kind == 2 else 1
    parameters: dict[str, object] = {"Predictor": 15, "Colors": channels, "BitsPerComponent": bits, "Columns": width}
    data, palette = b"".join(data for name, data in chunks if name == b"IDAT"), dict(chunks).get(b"PLTE")
    return Encoded((width, height), data, Name.FlateDecode, channels, bits, parameters, palette if kind == 3 else None)


def _png_chunks(content: bytes) -> Iterator[tuple[bytes, bytes]]:
    start, name = 8, b""
    while name != b"IEND" and start + 8 <= len(content):
        length, name = struct.unpack_from(">I4s", content, start)
        yield name, content[start + 8 : start + 8 + length]
        start += length + 12


def _as_fax(image: Image.Image) -> Encoded:
    """CCITT group 4, as one strip. A copy leaves the tags of the original TIFF behind."""
    file = io.BytesIO()
    image.copy().save(file, "TIFF", compression="group4", strip_size=2**31)
    file.seek(0)
    return _of_fax(TiffImageFile(file))
