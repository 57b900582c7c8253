"""PAGE: every version is read, and 2019 is written."""

from collections.abc import Iterator

from unshelve.schemas.documents import Document, PageText
from unshelve_core.page import Layout, Line, LineText
from unshelve_core.text import is_right_to_left
from unshelve_gateway.database import now
from unshelve_gateway.formats import xml
from unshelve_gateway.formats.xml import Element, FilePoint, XmlLine, XmlPage, XmlWord, add

_NAMESPACE = "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15"


def read(root: Element) -> list[XmlPage]:
    return [
        XmlPage(
            size=xml.read_size(page, "imageWidth", "imageHeight"),
            lines=_read_lines(page),
            software=root.findtext("{*}Metadata/{*}Creator"),
            label=next(iter(root.xpath("*/*[local-name() = 'MetadataItem' and @name = 'label']/@value")), None),
            turn=xml.read_turn(page.get("orientation")),
        )
        for page in root.iterfind("{*}Page")
    ]


def _read_lines(page: Element) -> list[XmlLine]:
    order = {name: place for place, name in enumerate(_reading_order(page.find("{*}ReadingOrder")))}

    def place(region: Element) -> int:
        """A cell that the order leaves out goes where its table does."""
        names = (each.get("id", "") for each in (region, *region.iterancestors()))
        return next((order[name] for name in names if name in order), len(order))

    regions = list(enumerate(sorted(page.iter("{*}TextRegion", "{*}TableCell"), key=place), 1))
    lines = [_read_line(number, line) for number, region in regions for line in region.iterfind("{*}TextLine")]
    if any(line.text for line in lines):
        return lines
    # Some editors keep the text with the regions alone.
    by_region = [XmlLine(number, _read_text(region), [], []) for number, region in regions]
    return by_region if any(region.text for region in by_region) else lines


def _read_line(region: int, line: Element) -> XmlLine:
    words = [
        XmlWord(_read_text(word), _read_path(word, "Coords"), _read_confidence(word))
        for word in line.iterfind("{*}Word")
    ]
    paths = _read_path(line, "Coords"), _read_path(line, "Baseline")
    return XmlLine(region, _read_text(line), *paths, line.get("id"), words, _read_confidence(line))


def _reading_order(group: Element | None) -> Iterator[str]:
    for member in sorted([] if group is None else group.iterfind("*"), key=_index):
        if name := member.get("regionRef"):
            yield name
        yield from _reading_order(member)


def _index(element: Element) -> int:
    return int(element.get("index") or 0)


def main_reading(element: Element) -> Element | None:
    """Of several readings, the one with the lowest index is the main one."""
    return min(element.iterfind("{*}TextEquiv"), key=_index, default=None)


def _read_text(element: Element) -> str:
    reading = main_reading(element)
    own = "" if reading is None else (reading.findtext("{*}Unicode") or "").strip()
    return own or " ".join(map(_read_text, element.iterfind("{*}Word"))).strip()


def _read_path(line: Element, name: str) -> list[FilePoint]:
    path = line.find(f"{{*}}{name}")
    if path is None:
        return []
    before_2013 = (f"{point.get('x')},{point.get('y')}" for point in path.iterfind("{*}Point"))
    return xml.read_points(path.get("points") or " ".join(before_2013))


def _read_confidence(element: Element) -> float | None:
    reading = main_reading(element)
    return None if reading is None else xml.read_confidence(reading.get("conf"))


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
