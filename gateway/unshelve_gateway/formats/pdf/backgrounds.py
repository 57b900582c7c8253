"""What is seen of a page: its scan, or its page of an uploaded PDF without that file's own text."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import pikepdf
from pikepdf import Dictionary, Matrix, Name, Object, Page, Pdf, Rectangle
from PIL import Image

from unshelve_core.images import pdf as pdf_pages
from unshelve_gateway.formats.pdf.scans import ScanImage, as_flate

_CLOCKWISE = Matrix(0, -1, 1, 0, 0, 1)
_FLIP = Matrix(-1, 0, 0, 1, 1, 0)
_EXIF = {2: (True, 0), 3: (False, 180), 4: (True, 180), 5: (True, 270), 6: (False, 90), 7: (True, 90), 8: (False, 270)}
"""Whether to flip, and then how far to turn."""
Operation = pikepdf.ContentStreamInstruction | pikepdf.ContentStreamInlineImage
_CLIPPING_MODES = (4, 5, 6, 7)
_LONGEST_SIDE = 14_400
_SHOWING_TEXT = {"Tf", "Tj", "TJ", "'", '"'}


@dataclass(frozen=True)
class Background:
    parts: list[tuple[Object, Matrix]]
    """Each XObject, and what takes it into the unit square."""
    size: tuple[float, float]
    """In points."""

    def turned(self, degrees: int) -> "Background":
        parts, (width, height) = self.parts, self.size
        for _ in range(degrees // 90 % 4):
            parts, width, height = [(part, matrix @ _CLOCKWISE) for part, matrix in parts], height, width
        return Background(parts, (width, height))

    def within_limits(self) -> "Background":
        """Readers show pages of 3 to 14,400 points."""
        shrink = min(_LONGEST_SIDE / max(self.size), 1)
        return replace(self, size=(max(self.size[0] * shrink, 3), max(self.size[1] * shrink, 3)))


def of_image(pdf: Pdf, scan: ScanImage) -> Background:
    (width, height), (across, down) = scan.encoded.size, scan.dpi
    flipped, degrees = _EXIF.get(scan.encoded.orientation, (False, 0))
    size = 72 * width / across, 72 * height / down
    return Background([(scan.embed(pdf), _FLIP if flipped else Matrix())], size).turned(degrees)


def of_pdf_page(pdf: Pdf, source: Pdf, path: Path, index: int) -> Background:
    """Type that can be seen becomes a picture of itself, so that the page looks the same and has no second text."""
    page = source.pages[index]
    box = Rectangle(page.cropbox) & Rectangle(page.mediabox)
    operations = _drop_text(source, page)
    form = pdf.copy_foreign(page.as_form_xobject(handle_transformations=False))
    form.BBox = box.as_array()
    into_square = Matrix(1, 0, 0, 1, -box.llx, -box.lly) @ Matrix(1 / box.width, 0, 0, 1 / box.height, 0, 0)
    background = Background([(form, into_square)], (box.width, box.height)).turned(int(page.obj.get(Name.Rotate, 0)))
    if not any(str(each.operator) == "BT" for each in operations):
        return background
    # Where letters were the clipping path of something else, that now fills the page, so all of it is covered.
    clips = any(str(each.operator) == "Tr" and each.operands[0] in _CLIPPING_MODES for each in operations)
    cover = pdf_pages.picture(path, index, None).convert("RGBA") if clips else pdf_pages.type_alone(path, index)
    return replace(background, parts=background.parts + (_on_top(pdf, cover) if cover else []))


def _drop_text(source: Pdf, page: Page) -> list[Operation]:
    """From the page and its forms. The result is all the operations that they had."""
    operations = list(pikepdf.parse_content_stream(page))
    page.obj.Contents = source.make_stream(_without_text(operations))
    page.remove_unreferenced_resources()
    for form in _forms(page.obj):
        own = pikepdf.parse_content_stream(form)
        form.write(_without_text(own))
        operations += own
    return operations


def _without_text(operations: Iterable[Operation]) -> bytes:
    """`Tr` and `BT` stay, by which a form that several pages share still shows that it had text."""
    return pikepdf.unparse_content_stream([each for each in operations if str(each.operator) not in _SHOWING_TEXT])


def _forms(holder: Object) -> list[Object]:
    found: dict[tuple[int, int], Object] = {}
    waiting = [holder]
    while waiting:
        resources = waiting.pop().get(Name.Resources, Dictionary())
        for _, inner in resources.get(Name.XObject, Dictionary()).items():
            if isinstance(inner, pikepdf.Stream) and inner.get(Name.Subtype) == Name.Form and inner.objgen not in found:
                found[inner.objgen] = inner
                waiting.append(inner)
    return list(found.values())


def _on_top(pdf: Pdf, picture: Image.Image) -> list[tuple[Object, Matrix]]:
    """The part of a page-sized picture that is not transparent."""
    if (box := picture.getbbox()) is None:
        return []
    part = picture.crop(box)
    image, mask = (
        ScanImage(as_flate(each), (1, 1), None).embed(pdf) for each in (part.convert("RGB"), part.split()[3])
    )
    image.SMask = mask
    width, height = picture.size
    return [(image, Matrix(part.width / width, 0, 0, part.height / height, box[0] / width, 1 - box[3] / height))]
