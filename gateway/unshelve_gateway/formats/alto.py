"""ALTO: versions 2 to 4 are read, and 4.4 is written."""

from unshelve.schemas.documents import Document, PageText
from unshelve_core.page import Box, Layout, Line, LineText
from unshelve_core.text import is_right_to_left
from unshelve_gateway.formats import xml
from unshelve_gateway.formats.xml import Element, FilePoint, XmlLine, XmlPage, XmlWord, add

_NAMESPACE = "http://www.loc.gov/standards/alto/ns-v4#"


def read(root: Element) -> list[XmlPage]:
    in_pixels = (root.findtext("{*}Description/{*}MeasurementUnit") or "pixel").strip() == "pixel"
    return [_read_page(page, in_pixels, _read_software(root)) for page in root.iterfind("{*}Layout/{*}Page")]


def _read_software(root: Element) -> str | None:
    names = ("softwareName", "softwareVersion", "processingStepSettings")
    return " ".join(filter(None, (root.findtext(f"{{*}}Description//{{*}}{name}") for name in names))) or None


def _read_page(page: Element, in_pixels: bool, software: str | None) -> XmlPage:
    size = xml.read_size(page, "WIDTH", "HEIGHT")
    blocks = list(page.iterfind(".//{*}TextBlock"))
    lines = [_read_line(region, line) for region, block in enumerate(blocks, 1) for line in block.iter("{*}TextLine")]
    if not in_pixels and size is None:
        lines = [XmlLine(line.region, line.text, [], []) for line in lines]
    turns = {xml.read_turn(block.get("ROTATION")) for block in blocks}
    return XmlPage(size, lines, software, page.get("PRINTED_IMG_NR"), turns.pop() if len(turns) == 1 else 0)


def _read_line(region: int, line: Element) -> XmlLine:
    words = [
        XmlWord(word.get("CONTENT", ""), _read_box(word), xml.read_confidence(word.get("WC")))
        for word in line.iterfind("{*}String")
    ]
    if words and (hyphen := line.find("{*}HYP")) is not None:
        last = words.pop()
        words.append(XmlWord(last.text + hyphen.get("CONTENT", "-"), last.polygon + _read_box(hyphen), last.confidence))
    text = " ".join(word.text for word in words)
    return XmlLine(region, text, _read_outline(line), xml.read_points(line.get("BASELINE")), line.get("ID"), words)


def _read_outline(line: Element) -> list[FilePoint]:
    shape = line.find("{*}Shape/{*}Polygon")
    polygon = [] if shape is None else xml.read_points(shape.get("POINTS"))
    return polygon if len(polygon) >= 3 else _read_box(line)


def _read_box(element: Element) -> list[FilePoint]:
    values = [value for name in ("HPOS", "VPOS", "WIDTH", "HEIGHT") for value in xml.numbers(element.get(name))]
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
