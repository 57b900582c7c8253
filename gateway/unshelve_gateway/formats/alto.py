"""ALTO: versions 2 to 4 are read, and 4.4 is written."""

from unshelve.schemas.documents import Document, PageText
from unshelve_core.page import Box, Layout, Line, LineText
from unshelve_core.text import is_right_to_left
from unshelve_gateway.formats import xml
from unshelve_gateway.formats.xml import Element, FilePoint, XmlLine, XmlPage, add

_NAMESPACE = "http://www.loc.gov/standards/alto/ns-v4#"


def read(root: Element) -> list[XmlPage]:
    in_pixels = (root.findtext("{*}Description/{*}MeasurementUnit") or "pixel").strip() == "pixel"
    return [_read_page(page, in_pixels) for page in root.iterfind("{*}Layout/{*}Page")]


def _read_page(page: Element, in_pixels: bool) -> XmlPage:
    size = xml.read_size(page, "WIDTH", "HEIGHT")
    placeable = in_pixels or size is not None
    lines = [
        XmlLine(
            region, _read_text(line), _read_outline(line) if placeable else [], xml.read_points(line.get("BASELINE"))
        )
        for region, block in enumerate(page.iterfind(".//{*}TextBlock"), 1)
        for line in block.iterfind("{*}TextLine")
    ]
    return XmlPage(size, lines)


def _read_text(line: Element) -> str:
    words = " ".join(word.get("CONTENT", "") for word in line.iterfind("{*}String"))
    return words + "".join(hyphen.get("CONTENT", "-") for hyphen in line.iterfind("{*}HYP"))


def _read_outline(line: Element) -> list[FilePoint]:
    shape = line.find("{*}Shape/{*}Polygon")
    if shape is not None and len(polygon := xml.read_points(shape.get("POINTS"))) >= 3:
        return polygon
    values = [value for name in ("HPOS", "VPOS", "WIDTH", "HEIGHT") for value in xml.numbers(line.get(name))]
    if len(values) != 4:
        return []
    left, top, width, height = values
    return [(left, top), (left + width, top), (left + width, top + height), (left, top + height)]


def write(document: Document, page: PageText, layout: Layout) -> bytes:
    root = xml.new_root(_NAMESPACE, "alto")
    root.set("SCHEMAVERSION", "4.4")
    _describe(add(root, "Description"), document, page)
    size = {"WIDTH": layout.width, "HEIGHT": layout.height}
    element = add(add(root, "Layout"), "Page", ID=f"page_{page.number}", PHYSICAL_IMG_NR=page.number, **size)
    space = add(element, "PrintSpace", HPOS=0, VPOS=0, **size)
    for region in xml.regions(page):
        block = add(space, "TextBlock", ID=region.id, **position(region.box))
        for line, text in region.lines:
            _write_line(block, line, text)
    return xml.serialize(root)


def _describe(description: Element, document: Document, page: PageText) -> None:
    add(description, "MeasurementUnit", "pixel")
    add(add(description, "sourceImageInformation"), "fileName", document.name)
    processing = add(description, "Processing", ID="reading")
    add(processing, "processingStepSettings", page.engine or "transcription")
    add(add(processing, "processingSoftware"), "softwareName", xml.software())


def _write_line(block: Element, line: Line, text: LineText) -> None:
    baseline = xml.write_points(line.baseline) if line.baseline else None
    direction = "rtl" if is_right_to_left(text.text) else None
    element = add(
        block, "TextLine", ID=f"line_{line.id}", BASELINE=baseline, BASEDIRECTION=direction, **position(line.box)
    )
    add(add(element, "Shape"), "Polygon", POINTS=xml.write_points(line.polygon))
    for place, word in enumerate(text.words):
        if place:
            add(element, "SP")
        add(element, "String", CONTENT=word.text, WC=f"{word.confidence:.3f}", **position(word.box))
    if not text.words:
        add(element, "String", CONTENT=text.text, **position(line.box))


def position(box: Box) -> dict[str, int]:
    return {"HPOS": box.left, "VPOS": box.top, "WIDTH": box.right - box.left, "HEIGHT": box.bottom - box.top}
