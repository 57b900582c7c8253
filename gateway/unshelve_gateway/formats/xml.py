"""What the XML formats share."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version

from lxml import etree

from unshelve_core.errors import UnreadableFile
from unshelve_core.page import Point, Turn, nearest_turn

Element = etree._Element
FilePoint = tuple[float, float]
"""In the units of the XML file."""
DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
DUBLIN_CORE = "http://purl.org/dc/elements/1.1/"
XLINK = "http://www.w3.org/1999/xlink"
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}
_SPECIAL = re.compile('[&<>"\x00-\x1f\ufffe\uffff]')
# OCR engines leave form feeds in their XML, though no parser may accept them.
_STRAY_CONTROLS = re.compile(rb"[\x01-\x08\x0b\x0c\x0e-\x1f]|&#(?:x0*[bBcC]|0*1[12]);")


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
    return nearest_turn(sum(numbers(degrees)))


def read_size(element: Element, width: str, height: str) -> FilePoint | None:
    values = numbers(element.get(width)) + numbers(element.get(height))
    return (values[0], values[1]) if len(values) == 2 and min(values) > 0 else None


def write_points(points: Iterable[Point]) -> str:
    return " ".join([f"{max(x, 0)},{max(y, 0)}" for x, y in points])


@cache
def software() -> str:
    return f"Unshelve {version('unshelve')}"


def escape(text: str) -> str:
    """For an element or an attribute. The characters that XML cannot hold become spaces.

    Exports are written as text through this function, which takes a fifth of the time that building a tree does.
    """
    return _SPECIAL.sub(lambda found: _ESCAPES.get(found[0], " "), text)


def attribute(name: str, value: object) -> str:
    """With a space before it, or nothing where it has no value."""
    return "" if value is None else f' {name}="{escape(str(value))}"'


def elements(tag: str, texts: Iterable[str]) -> str:
    return "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts)
