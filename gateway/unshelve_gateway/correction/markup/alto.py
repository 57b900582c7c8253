"""ALTO's words."""

from collections.abc import Iterator
from itertools import pairwise

from lxml import etree

from unshelve_core.page import Box
from unshelve_gateway.correction.markup.dialect import Dialect, detach
from unshelve_gateway.formats import xml
from unshelve_gateway.formats.alto import position
from unshelve_gateway.formats.xml import Element


class Alto(Dialect):
    id_attribute = "ID"

    def word_lines(self, root: Element) -> Iterator[list[Element]]:
        return (strings for strings in _lines(root) if not self._is_whole_line(strings))

    def passages(self, root: Element) -> Iterator[Element]:
        return (strings[0] for strings in _lines(root) if self._is_whole_line(strings))

    def _is_whole_line(self, strings: list[Element]) -> bool:
        """eScriptorium and others write a line as one `String`."""
        return len(strings) == 1 and " " in self.text(strings[0]).strip()

    def text(self, element: Element) -> str:
        return element.get("CONTENT", "")

    def set_text(self, element: Element, text: str) -> None:
        element.set("CONTENT", text)
        etree.strip_attributes(element, "CC")
        etree.strip_elements(element, "{*}Glyph", "{*}ALTERNATIVE")

    def box(self, word: Element) -> Box | None:
        values = [value for name in ("HPOS", "VPOS", "WIDTH", "HEIGHT") for value in xml.numbers(word.get(name))]
        if len(values) != 4:
            return None
        left, top, width, height = map(round, values)
        return Box(left, top, left + width, top + height)

    def set_box(self, word: Element, box: Box) -> None:
        word.attrib.update({name: str(value) for name, value in position(box).items()})
        etree.strip_elements(word, "{*}Shape")

    def insert(self, word: Element, after: Element) -> None:
        after.addnext(word)
        after.addnext(after.makeelement(etree.QName(etree.QName(after).namespace, "SP").text))

    def remove(self, word: Element) -> None:
        """The space before it goes too or, at the start of the line, the one after it."""
        spaces = [near for near in (word.getprevious(), word.getnext()) if near is not None and _is_space(near)]
        for element in (word, *spaces[:1]):
            detach(element)

    def finish(self, root: Element, changed: set[Element]) -> None:
        """Both halves of a word that is broken at a line's end carry the whole word."""
        for first, second in pairwise(root.iterfind(".//{*}String[@SUBS_TYPE]")):
            if (first.get("SUBS_TYPE"), second.get("SUBS_TYPE")) == ("HypPart1", "HypPart2") and changed & {
                first,
                second,
            }:
                for half in (first, second):
                    half.set("SUBS_CONTENT", self.text(first).removesuffix("-") + self.text(second))


def _lines(root: Element) -> Iterator[list[Element]]:
    return (line.findall("{*}String") for line in root.iter("{*}TextLine"))


def _is_space(element: Element) -> bool:
    return str(element.tag).rpartition("}")[2] == "SP"
