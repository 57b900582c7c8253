"""PAGE: the versions since 2013 are read, and 2019 is written."""

from collections.abc import Iterator

from unshelve.schemas.documents import Document, PageText
from unshelve_core.page import Layout, Line, LineText
from unshelve_core.text import is_right_to_left
from unshelve_gateway.database import now
from unshelve_gateway.formats import xml
from unshelve_gateway.formats.xml import Element, FilePoint, XmlLine, XmlPage, add

_NAMESPACE = "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15"


def read(root: Element) -> list[XmlPage]:
    pages = root.iterfind("{*}Page")
    return [XmlPage(xml.read_size(page, "imageWidth", "imageHeight"), list(_read_lines(page))) for page in pages]


def _read_lines(page: Element) -> Iterator[XmlLine]:
    order = {name: place for place, name in enumerate(_reading_order(page.find("{*}ReadingOrder")))}
    regions = sorted(page.iterfind(".//{*}TextRegion"), key=lambda region: order.get(region.get("id", ""), len(order)))
    lines = [
        XmlLine(number, _read_text(line), _read_path(line, "Coords"), _read_path(line, "Baseline"))
        for number, region in enumerate(regions, 1)
        for line in region.iterfind("{*}TextLine")
    ]
    # Some editors keep the text with the regions alone.
    by_region = [XmlLine(number, _read_text(region), [], []) for number, region in enumerate(regions, 1)]
    only_by_region = not any(line.text for line in lines) and any(region.text for region in by_region)
    yield from by_region if only_by_region else lines


def _reading_order(group: Element | None) -> Iterator[str]:
    for member in sorted([] if group is None else group.iterfind("*"), key=_index):
        if name := member.get("regionRef"):
            yield name
        yield from _reading_order(member)


def _index(element: Element) -> int:
    return int(element.get("index", 0))


def main_reading(element: Element) -> Element | None:
    """Of several readings, the one with the lowest index is the main one."""
    return min(element.iterfind("{*}TextEquiv"), key=_index, default=None)


def _read_text(element: Element) -> str:
    reading = main_reading(element)
    own = "" if reading is None else (reading.findtext("{*}Unicode") or "").strip()
    return own or " ".join(map(_read_text, element.iterfind("{*}Word"))).strip()


def _read_path(line: Element, name: str) -> list[FilePoint]:
    path = line.find(f"{{*}}{name}")
    return [] if path is None else xml.read_points(path.get("points"))


def write(document: Document, page: PageText, layout: Layout) -> bytes:
    root = xml.new_root(_NAMESPACE, "PcGts")
    metadata = add(root, "Metadata")
    add(metadata, "Creator", f"{xml.software()}, {page.engine or 'transcription'}")
    for name in ("Created", "LastChange"):
        add(metadata, name, now().isoformat(timespec="seconds"))
    turn = {0: None, 90: 90, 180: 180, 270: -90}[layout.turn]
    size = {"imageWidth": layout.width, "imageHeight": layout.height}
    _write_regions(add(root, "Page", imageFilename=document.name, orientation=turn, **size), list(xml.regions(page)))
    return xml.serialize(root)


def _write_regions(page: Element, regions: list[xml.Region]) -> None:
    if not regions:
        return
    order = add(add(page, "ReadingOrder"), "OrderedGroup", id="order")
    for index, region in enumerate(regions):
        add(order, "RegionRefIndexed", index=index, regionRef=region.id)
        element = add(page, "TextRegion", id=region.id)
        add(element, "Coords", points=xml.write_points(region.box.corners()))
        for line, text in region.lines:
            _write_line(element, line, text)
        add(add(element, "TextEquiv"), "Unicode", "\n".join(text.text for _, text in region.lines))


def _write_line(region: Element, line: Line, text: LineText) -> None:
    direction = "right-to-left" if is_right_to_left(text.text) else None
    element = add(region, "TextLine", id=f"line_{line.id}", readingDirection=direction)
    add(element, "Coords", points=xml.write_points(line.polygon))
    if line.baseline and len(line.baseline) > 1:
        add(element, "Baseline", points=xml.write_points(line.baseline))
    for number, word in enumerate(text.words, 1):
        child = add(element, "Word", id=f"word_{line.id}_{number}")
        add(child, "Coords", points=xml.write_points(word.box.corners()))
        add(add(child, "TextEquiv", conf=f"{word.confidence:.3f}"), "Unicode", word.text)
    add(add(element, "TextEquiv", conf=f"{text.confidence:.3f}"), "Unicode", text.text)
