"""PAGE's words. A line and a region repeat their words' text, and equal texts get equal corrections."""

from collections.abc import Iterator

from lxml import etree

from unshelve_core.page import Box
from unshelve_gateway.correction.markup.dialect import Dialect
from unshelve_gateway.formats import xml
from unshelve_gateway.formats.page_xml import main_reading
from unshelve_gateway.formats.xml import Element


class PageXml(Dialect):
    def word_lines(self, root: Element) -> Iterator[list[Element]]:
        return (line.findall("{*}Word") for line in root.iter("{*}TextLine"))

    def passages(self, root: Element) -> Iterator[Element]:
        return root.iter("{*}TextRegion", "{*}TextLine")

    def text(self, element: Element) -> str:
        reading = main_reading(element)
        return "" if reading is None else reading.findtext("{*}Unicode") or ""

    def set_text(self, element: Element, text: str) -> None:
        reading = main_reading(element)
        assert reading is not None
        for unicode in reading.iterfind("{*}Unicode"):
            unicode.text = text
        etree.strip_elements(reading, "{*}PlainText")
        if etree.QName(element).localname == "Word":
            etree.strip_elements(element, "{*}Glyph")

    def box(self, word: Element) -> Box | None:
        points = [point for coords in word.iterfind("{*}Coords") for point in xml.read_points(coords.get("points"))]
        return Box.around([(round(x), round(y)) for x, y in points]) if points else None

    def set_box(self, word: Element, box: Box) -> None:
        for coords in word.iterfind("{*}Coords"):
            coords.set("points", xml.write_points(box.corners()))
