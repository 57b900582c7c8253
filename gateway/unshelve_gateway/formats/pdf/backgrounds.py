"""What is seen of a page: its scan, or its page of an uploaded PDF without that file's own text."""

from dataclasses import dataclass, replace
from pathlib import Path

import pikepdf
from pikepdf import Dictionary, Matrix, Name, Object, Page, Pdf, Rectangle

from unshelve_core.images import pdf as pdf_pages
from unshelve_gateway.formats.pdf.scans import ScanImage, as_flate

_CLOCKWISE = Matrix(0, -1, 1, 0, 0, 1)
_FLIP = Matrix(-1, 0, 0, 1, 1, 0)
_EXIF = {2: (True, 0), 3: (False, 180), 4: (True, 180), 5: (True, 270), 6: (False, 90), 7: (True, 90), 8: (False, 270)}
"""Whether to flip, and then how far to turn."""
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
    had_text = _drop_text(source, page)
    form = pdf.copy_foreign(page.as_form_xobject(handle_transformations=False))
    form.BBox = box.as_array()
    into_square = Matrix(1, 0, 0, 1, -box.llx, -box.lly) @ Matrix(1 / box.width, 0, 0, 1 / box.height, 0, 0)
    background = Background([(form, into_square)], (box.width, box.height)).turned(int(page.obj.get(Name.Rotate, 0)))
    return replace(background, parts=background.parts + (_type(pdf, path, index) if had_text else []))


def _drop_text(source: Pdf, page: Page) -> bool:
    """Whether the page may have had any."""
    operations = pikepdf.parse_content_stream(page)
    kept = [each for each in operations if str(each.operator) not in _SHOWING_TEXT]
    page.obj.Contents = source.make_stream(pikepdf.unparse_content_stream(kept))
    page.remove_unreferenced_resources()
    forms = _forms(page.obj)
    for form in forms:
        own = pikepdf.parse_content_stream(form)
        form.write(pikepdf.unparse_content_stream([each for each in own if str(each.operator) not in _SHOWING_TEXT]))
    return len(kept) < len(operations) or bool(forms)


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


def _type(pdf: Pdf, path: Path, index: int) -> list[tuple[Object, Matrix]]:
    picture = pdf_pages.type_alone(path, index)
    if picture is None or (box := picture.getbbox()) is None:
        return []
    part = picture.crop(box)
    image, mask = (
        ScanImage(as_flate(each), (1, 1), None).embed(pdf) for each in (part.convert("RGB"), part.split()[3])
    )
    image.SMask = mask
    width, height = picture.size
    return [(image, Matrix(part.width / width, 0, 0, part.height / height, box[0] / width, 1 - box[3] / height))]
