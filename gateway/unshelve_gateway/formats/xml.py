"""What the XML formats share."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from itertools import groupby

from lxml import etree

from unshelve.schemas.documents import PageText
from unshelve_core.errors import UnreadableFile
from unshelve_core.page import Box, Line, LineText, Point, Turn

Element = etree._Element
FilePoint = tuple[float, float]
"""In the units of the XML file."""
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# OCR engines leave form feeds in their XML, though no parser may accept them.
_STRAY_CONTROLS = re.compile(rb"[\x01-\x08\x0b\x0c\x0e-\x1f]|&#(?:x0*[bBcC]|0*1[12]);")
_TURNS: tuple[Turn, ...] = (0, 90, 180, 270)


@dataclass(frozen=True)
class XmlWord:
    text: str
    polygon: list[FilePoint]
    confidence: float | None


@dataclass(frozen=True)
class XmlLine:
    region: int
    text: str
    polygon: list[FilePoint]
    baseline: list[FilePoint]
    id: str | None = None
    words: Sequence[XmlWord] = ()
    confidence: float | None = None


@dataclass(frozen=True)
class XmlPage:
    size: FilePoint | None
    lines: list[XmlLine]
    software: str | None = None
    label: str | None = None
    turn: Turn = 0


def parse(content: bytes, name: str, remove_comments: bool = False) -> Element:
    if b"\0" not in content:  # In UTF-16 these bytes are parts of letters.
        content = _STRAY_CONTROLS.sub(b" ", content)
    try:
        root = etree.fromstring(
            content.lstrip(), etree.XMLParser(resolve_entities=False, remove_comments=remove_comments)
        )
    except etree.XMLSyntaxError as error:
        raise UnreadableFile(f"{name} is not well-formed XML: {error.msg}") from error
    doctype = root.getroottree().docinfo.internalDTD
    if doctype is not None and any(doctype.iterentities()):
        raise UnreadableFile(f"{name} defines XML entities, which are not expanded. Write their text in place.")
    return root


def numbers(text: str | None) -> list[float]:
    values = [float(value) for value in (text or "").replace(",", " ").split()]
    if not all(map(math.isfinite, values)):
        raise ValueError(text)
    return values


def read_points(text: str | None) -> list[FilePoint]:
    """`1,2 3,4` or `1 2 3 4`. One point, or the single height that older ALTO gives for a baseline, is no path."""
    values = numbers(text)
    return list(zip(values[::2], values[1::2], strict=False)) if len(values) >= 4 else []


def read_confidence(text: str | None) -> float | None:
    """From 0 to 1. Some engines write percent, and a value that is no number is not worth a refusal."""
    try:
        (value,) = numbers(text)
    except ValueError:
        return None
    return min(max(value / 100 if value > 1 else value, 0), 1)


def read_turn(degrees: str | None) -> Turn:
    """The nearest quarter turn. Skew is the line finder's matter."""
    return _TURNS[round(sum(numbers(degrees)) / 90) % 4]


def read_size(element: Element, width: str, height: str) -> FilePoint | None:
    values = numbers(element.get(width)) + numbers(element.get(height))
    return (values[0], values[1]) if len(values) == 2 and min(values) > 0 else None


@dataclass(frozen=True)
class Region:
    """Consecutive lines of one block, with their text."""

    id: str
    lines: list[tuple[Line, LineText]]

    @property
    def box(self) -> Box:
        return Box.around([point for line, _ in self.lines for point in line.polygon])


def regions(page: PageText) -> Iterator[Region]:
    lines = zip(page.layout.lines if page.layout else [], page.lines, strict=True)
    for number, (_, own) in enumerate(groupby(lines, key=lambda pair: pair[0].region), 1):
        yield Region(f"region_{number}", list(own))


def write_points(points: Iterable[Point]) -> str:
    return " ".join(f"{max(x, 0)},{max(y, 0)}" for x, y in points)


def software() -> str:
    return f"Unshelve {version('unshelve')}"


def new_root(namespace: str, name: str) -> Element:
    return etree.Element(f"{{{namespace}}}{name}", nsmap={None: namespace})


def add(parent: Element, tag: str, text: str | None = None, /, **attributes: object) -> Element:
    """A new last child, in its parent's namespace. The characters that XML cannot hold become spaces."""
    values = {key: _NOT_IN_XML.sub(" ", str(value)) for key, value in attributes.items() if value is not None}
    child = etree.SubElement(parent, f"{{{etree.QName(parent).namespace}}}{tag}", values)
    child.text = None if text is None else _NOT_IN_XML.sub(" ", text)
    return child


def serialize(root: Element, doctype: str | None = None) -> bytes:
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True, doctype=doctype)
