"""ALTO: versions 2 to 4 are read, and 4.4 is written."""

from collections.abc import Iterator

from unshelve_core.page import Box, Line, LineText
from unshelve_core.text import is_right_to_left
from unshelve_gateway.formats import xml
from unshelve_gateway.formats.leaf import Leaf
from unshelve_gateway.formats.xml import (
    DECLARATION,
    Element,
    FilePoint,
    XmlLine,
    XmlPage,
    XmlWord,
    attribute,
    elements,
    escape,
)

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


def write(leaf: Leaf) -> bytes:
    head = f'{DECLARATION}<alto xmlns="{_NAMESPACE}" SCHEMAVERSION="4.4">\n'
    return "".join([head, _description(leaf), *_layout(leaf), "</alto>\n"]).encode()


def _description(leaf: Leaf) -> str:
    identifier = elements("documentIdentifier", filter(None, [leaf.document.identifier]))
    name, _, settings = leaf.provenance.partition(": ")
    return f"""<Description>
<MeasurementUnit>pixel</MeasurementUnit>
<sourceImageInformation><fileName>{escape(leaf.image)}</fileName>{identifier}</sourceImageInformation>
<Processing ID="reading">
<processingStepSettings>{escape(settings)}</processingStepSettings>
<processingSoftware><softwareName>{name}</softwareName></processingSoftware>
</Processing>
</Description>
"""


def _layout(leaf: Leaf) -> Iterator[str]:
    number, size = leaf.page.number, f'WIDTH="{leaf.layout.width}" HEIGHT="{leaf.layout.height}"'
    label, rotation = attribute("PRINTED_IMG_NR", leaf.page.label), attribute("ROTATION", leaf.layout.turn or None)
    yield f'<Layout>\n<Page ID="page_{number}" PHYSICAL_IMG_NR="{number}"{label} {size}>\n'
    yield f'<PrintSpace HPOS="0" VPOS="0" {size}>\n'
    for region in leaf.regions():
        yield f'<TextBlock ID="{region.id}" {_position(region.box)}{rotation}>\n'
        yield from (_line(line, text) for line, text in region.lines)
        yield "</TextBlock>\n"
    yield "</PrintSpace>\n</Page>\n</Layout>\n"


def _line(line: Line, text: LineText) -> str:
    baseline = attribute("BASELINE", xml.write_points(line.baseline) if line.baseline else None)
    direction, box = ' BASEDIRECTION="rtl"' * is_right_to_left(text.text), _position(line.box)
    strings = [
        f'<String CONTENT="{escape(word.text)}" WC="{word.confidence:.4f}" {_position(word.box)}/>'
        for word in text.words
    ]
    content = "<SP/>\n".join(strings) or f'<String CONTENT="{escape(text.text)}" {box}/>'
    shape = f'<Shape><Polygon POINTS="{xml.write_points(line.polygon)}"/></Shape>'
    return f'<TextLine ID="line_{line.id}" {box}{baseline}{direction}>\n{shape}\n{content}\n</TextLine>\n'


def _position(box: Box) -> str:
    return 'HPOS="{HPOS}" VPOS="{VPOS}" WIDTH="{WIDTH}" HEIGHT="{HEIGHT}"'.format_map(position(box))


def position(box: Box) -> dict[str, int]:
    return {"HPOS": box.left, "VPOS": box.top, "WIDTH": box.right - box.left, "HEIGHT": box.bottom - box.top}
