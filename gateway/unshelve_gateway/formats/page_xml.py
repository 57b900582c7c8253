"""PAGE: every version is read, and 2019 is written."""

from collections.abc import Iterator

from unshelve_core.page import Box, Line, LineText, Word
from unshelve_core.text import is_right_to_left
from unshelve_gateway.database import now
from unshelve_gateway.formats import xml
from unshelve_gateway.formats.leaf import Leaf, Region
from unshelve_gateway.formats.xml import DECLARATION, Element, FilePoint, XmlLine, XmlPage, XmlWord, attribute, escape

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


def write(leaf: Leaf) -> bytes:
    size = f'imageWidth="{leaf.layout.width}" imageHeight="{leaf.layout.height}"'
    turn = attribute("orientation", {0: None, 90: 90, 180: 180, 270: -90}[leaf.layout.turn])
    head = f'{DECLARATION}<PcGts xmlns="{_NAMESPACE}">\n{_metadata(leaf)}'
    page = f'<Page imageFilename="{escape(leaf.image)}" {size}{turn}>\n'
    return "".join([head, page, *_regions(list(leaf.regions())), "</Page>\n</PcGts>\n"]).encode()


def _metadata(leaf: Leaf) -> str:
    time, label = now().isoformat(timespec="seconds"), leaf.page.label
    items = f'<MetadataItem type="other" name="label" value="{escape(label)}"/>\n' if label else ""
    return f"""<Metadata{attribute("externalRef", leaf.document.identifier)}>
<Creator>{escape(leaf.provenance)}</Creator>
<Created>{time}</Created>
<LastChange>{time}</LastChange>
{items}</Metadata>
"""


def _regions(regions: list[Region]) -> Iterator[str]:
    if regions:
        order = "".join(f'<RegionRefIndexed index="{at}" regionRef="{each.id}"/>\n' for at, each in enumerate(regions))
        yield f'<ReadingOrder><OrderedGroup id="order">\n{order}</OrderedGroup></ReadingOrder>\n'
    for region in regions:
        yield f'<TextRegion id="{region.id}">{_corners(region.box)}\n'
        yield from (_line(line, text) for line, text in region.lines)
        whole = "\n".join(escape(text.text) for _, text in region.lines)
        yield f"<TextEquiv><Unicode>{whole}</Unicode></TextEquiv>\n</TextRegion>\n"


def _line(line: Line, text: LineText) -> str:
    direction = ' readingDirection="right-to-left"' * is_right_to_left(text.text)
    paths = f'<Coords points="{xml.write_points(line.polygon)}"/>'
    if line.baseline and len(line.baseline) > 1:
        paths += f'<Baseline points="{xml.write_points(line.baseline)}"/>'
    words = [
        f'<Word id="word_{line.id}_{number}">{_corners(word.box)}{_reading(word)}</Word>\n'
        for number, word in enumerate(text.words, 1)
    ]
    return f'<TextLine id="line_{line.id}"{direction}>{paths}\n{"".join(words)}{_reading(text)}\n</TextLine>\n'


def _corners(box: Box) -> str:
    left, top, right, bottom = box if min(box) >= 0 else (max(edge, 0) for edge in box)
    return f'<Coords points="{left},{top} {right},{top} {right},{bottom} {left},{bottom}"/>'


def _reading(text: LineText | Word) -> str:
    return f'<TextEquiv conf="{text.confidence:.4f}"><Unicode>{escape(text.text)}</Unicode></TextEquiv>'
