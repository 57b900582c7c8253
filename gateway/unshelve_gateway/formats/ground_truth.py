"""A project's ground truth as kraken and eScriptorium take it: an image and an ALTO or PAGE file for each page."""

import io
from collections.abc import Iterator
from pathlib import Path

from PIL.ExifTags import Base as Tag
from sqlmodel import Session, col, exists, or_, select

from unshelve.choices import Layer, PageFormat
from unshelve.file_names import safe_name, stem_of
from unshelve.schemas.documents import Document
from unshelve_core.errors import Conflict, TooLarge, UnreadableFile
from unshelve_core.images import picture, raster, reading
from unshelve_core.images.pdf import is_pdf
from unshelve_core.page import Box, Layout, Line, LineText, Point, Turn
from unshelve_gateway.digitizing.reading import make_plan, read
from unshelve_gateway.documents.layers import layers_of, overlay, page_text
from unshelve_gateway.documents.line_matching import Typed, match
from unshelve_gateway.documents.tables import DocumentRow, HumanLineRow, PageRow
from unshelve_gateway.documents.word_boxes import retyped
from unshelve_gateway.formats.exports import PAGE_WRITERS
from unshelve_gateway.formats.leaf import Leaf
from unshelve_gateway.formats.zipping import Member, zipped
from unshelve_gateway.projects.tables import ProjectRow
from unshelve_gateway.settings import store

_LEAST_LIKENESS = 0.7
_LEAST_SHAPE_OF_A_LINE = 3
_BASELINE_DEPTH = 0.75


def write(db: Session, project: ProjectRow, format: PageFormat) -> Iterator[bytes]:
    has_lines = exists().where(col(HumanLineRow.page_id) == PageRow.id, col(HumanLineRow.text) != "")
    pages = select(PageRow.id).join(DocumentRow).where(DocumentRow.project_id == project.id)
    pages = pages.where(or_(has_lines, col(PageRow.transcription).is_not(None)))
    ids = db.exec(pages.order_by(col(DocumentRow.created), DocumentRow.id, col(PageRow.number))).all()
    if not ids:
        raise Conflict(f"The project {project.name} has no ground truth. Upload transcriptions, or correct lines.")
    return zipped(_members(db, project, (page for each in ids if (page := db.get(PageRow, each))), format))


def _members(db: Session, project: ProjectRow, pages: Iterator[PageRow], format: PageFormat) -> Iterator[Member]:
    left_out: list[str] = []
    for count, page in enumerate(pages, 1):
        document = Document.model_validate(db.get_one(DocumentRow, page.document_id))
        stem, place = f"{count:05}_{stem_of(safe_name(page.scan_name))}", f"{document.name}, page {page.number}"
        try:
            layout, texts, unmatched = _typed_lines(db, project, page)
            image, suffix = _image(page) if texts else (b"", "")
        except (UnreadableFile, TooLarge) as error:
            left_out.append(f"{place}: {error}\n")
            continue
        left_out += [f"{place}: no line of the scan fits this: {text}\n" for text in unmatched]
        if texts:
            leaf = _leaf(document, page, layout, texts, stem + suffix)
            yield Member(leaf.image, [image], is_text=False)
            yield Member(f"{stem}.xml", [PAGE_WRITERS[format](leaf)])
    if left_out:
        yield Member("left-out.txt", ["".join(left_out).encode()])


def _typed_lines(db: Session, project: ProjectRow, page: PageRow) -> tuple[Layout, list[LineText], list[str]]:
    """A transcription that came without lines is matched to them here. A corrected line goes before it."""
    human, typed = layers_of(db, [page])[page.id][Layer.HUMAN], page.transcription or []
    if len(typed) == 1 and not human and page.width > _LEAST_SHAPE_OF_A_LINE * page.height > 0:
        line = Line(id="l1", region="r1", polygon=Box(0, 0, page.width, page.height).corners())
        return Layout(width=page.width, height=page.height, lines=[line]), [retyped(None, typed[0], line, 0)], []
    if page.layout and page.layout.lines:
        layout, lines = page.layout, page_text(db, page).lines
    else:
        result = read(page.scan_page, make_plan(db, project, None, None))
        layout, lines = result.layout, overlay(1, result.layout, result.layers, None).lines
    placed = [Typed(text, place=(own + 0.5) / len(typed)) for own, text in enumerate(typed)]
    pairs = match(placed, [line.text for line in lines], _LEAST_LIKENESS)
    matched = [retyped(lines[at], typed[own], layout.lines[at], layout.turn) for own, at in pairs.items()]
    texts = [text for text in {text.line: text for text in matched + human}.values() if text.text]
    return layout, texts, [text for own, text in enumerate(typed) if own not in pairs] + page.unplaced


def _leaf(document: Document, page: PageRow, layout: Layout, texts: list[LineText], image: str) -> Leaf:
    typed = {text.line for text in texts}
    layout = layout.model_copy(
        update={"lines": [_for_kraken(line, layout) for line in layout.lines if line.id in typed]}
    )
    return Leaf(document, overlay(page.number, layout, {Layer.HUMAN: texts}, None), layout, image, page.scan_page)


def _for_kraken(line: Line, layout: Layout) -> Line:
    """kraken passes over a line that has no baseline, or that touches the image's right or lower edge."""

    def inside(points: list[Point]) -> list[Point]:
        return [(min(x, layout.width - 1), min(y, layout.height - 1)) for x, y in points]

    baseline = line.baseline or _baseline(line.box, layout.turn)
    return line.model_copy(update={"polygon": inside(line.polygon), "baseline": inside(baseline)})


def _baseline(box: Box, turn: Turn) -> list[Point]:
    corners, first = box.corners(), -turn // 90
    top_left, top_right, bottom_right, bottom_left = (corners[(first + step) % 4] for step in range(4))
    return [
        (round(x + _BASELINE_DEPTH * (far_x - x)), round(y + _BASELINE_DEPTH * (far_y - y)))
        for (x, y), (far_x, far_y) in ((top_left, bottom_left), (top_right, bottom_right))
    ]


def _image(page: PageRow) -> tuple[bytes, str]:
    """The original where any program shows it alike, else a PNG of the page."""
    path = store().path(page.scan.key)
    with reading(page.scan_name):
        if suffix := _plain_suffix(path):
            return path.read_bytes(), suffix
    file = io.BytesIO()
    picture(path, page.index, page.scan_name).save(file, "PNG", compress_level=1)
    return file.getvalue(), ".png"


def _plain_suffix(path: Path) -> str | None:
    if is_pdf(path):
        return None
    with raster.open_page(path, 0) as image:
        turned = "exif" in image.info and image.getexif().get(Tag.Orientation, 1) != 1
        plain = image.mode in ("1", "L", "RGB") and not (turned or image.has_transparency_data)
        return {"JPEG": ".jpg", "PNG": ".png"}.get(image.format or "") if plain else None
