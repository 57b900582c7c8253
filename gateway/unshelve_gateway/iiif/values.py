"""Values out of other people's JSON-LD, in either version of IIIF and however loosely it is kept to."""

import re
from contextlib import suppress
from typing import Any

import lxml.html
from httpx import URL, InvalidURL
from lxml.etree import LxmlError

from unshelve_core.text import tidy

Node = dict[str, Any]
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_MARKUP = re.compile(r"</\w+>|<br ?/?>")


def listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def nodes(parent: Node, *names: str) -> list[Node]:
    """The objects under any of these names. A bare string is an object with that id."""
    found = (each for name in names for each in listed(parent.get(name)))
    return [{"id": each} if isinstance(each, str) else each for each in found if isinstance(each, str | dict)]


def kind(node: Node) -> str:
    """The type in small letters, without its namespace."""
    given = listed(node.get("type") or node.get("@type"))
    return str(given[0]).rpartition(":")[2].lower() if given else ""


def address(node: Node, base: URL) -> str | None:
    given = node.get("id") or node.get("@id")
    if not isinstance(given, str):
        return None
    given = _UNPRINTABLE.sub("", given).strip()
    with suppress(InvalidURL, ValueError):
        return given if "://" in given else str(base.join(given))
    return given


def size(node: Node) -> tuple[int, int] | None:
    with suppress(KeyError, TypeError, ValueError, OverflowError):
        width, height = int(float(node["width"])), int(float(node["height"]))
        return (width, height) if 0 < width < 2**31 and 0 < height < 2**31 else None
    return None


def texts(value: object) -> list[str]:
    """The plain text of a label or value, in each of its languages."""
    found = []
    for each in listed(value):
        if isinstance(each, dict):
            each = each.get("@value") or each.get("@id") or [text for own in each.values() for text in listed(own)]
        found += [_plain(str(text)) for text in listed(each) if isinstance(text, str | int)]
    return list(dict.fromkeys(filter(None, found)))


def _plain(text: str) -> str:
    text = _UNPRINTABLE.sub(" ", text)
    if _MARKUP.search(text):
        with suppress(LxmlError, ValueError):
            text = lxml.html.fromstring(re.sub("<(?=br|/p|/div|/li)", " <", text)).text_content()
    return tidy(_UNPRINTABLE.sub(" ", text))
