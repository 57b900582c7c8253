"""Fetching and reading another server's manifest or collection."""

import json
from collections import Counter
from dataclasses import dataclass
from io import BytesIO
from itertools import islice

from httpx import URL

from unshelve.schemas.documents import DUBLIN_CORE_ELEMENTS, DublinCoreElement
from unshelve_core.errors import TooLarge, UnreadableFile
from unshelve_core.images import MOST_PAGES
from unshelve_core.page import Frozen
from unshelve_gateway.iiif.paintings import Painting, medium, paintings
from unshelve_gateway.iiif.values import Node, address, kind, nodes, texts
from unshelve_gateway.outgoing.client import Limits, outgoing

_LIMITS = Limits(most_bytes=64 * 2**20, seconds=120)
_ACCEPT = "application/ld+json, application/json, */*;q=0.1"
_DIRECTIONS = ("left-to-right", "right-to-left", "top-to-bottom", "bottom-to-top")
_OTHER_LABELS: dict[DublinCoreElement, str] = {
    "title": "full title, titel, titre, título",
    "creator": "author, authors, artist, autor, auteur, verfasser",
    "subject": "topic, keywords, schlagwort, sujet, materia",
    "description": "abstract, zusammenfassung",
    "date": "date created, date statement, publication date, publish date, year, jahr, erscheinungsjahr, fecha",
    "identifier": "shelfmark, call number, reference, signatur, cote, signatura",
    "language": "sprache, langue, idioma",
}
_ELEMENTS = {
    label: element
    for element in DUBLIN_CORE_ELEMENTS
    for label in (element, f"{element}s", *_OTHER_LABELS.get(element, element).split(", "))
}
"""By the label of a `metadata` entry. The others stay in the manifest, which is kept as the document's original."""


class Member(Frozen):
    url: str
    label: str | None = None


@dataclass(frozen=True)
class Collection:
    members: list[Member]


@dataclass(frozen=True)
class Manifest:
    content: bytes
    id: str | None
    label: str | None
    dublin_core: dict[DublinCoreElement, list[str]]
    direction: str | None
    paintings: list[Painting]


def fetch_json(url: str) -> tuple[Node, bytes, URL]:
    """The object, its bytes, and the address at which any redirects ended."""
    file = BytesIO()
    answer = outgoing().get(url, file, _LIMITS, _ACCEPT)
    try:
        node = json.loads(file.getvalue(), strict=False)
    except UnicodeDecodeError as error:
        raise UnreadableFile(f"{url} is not UTF-8 text, as a IIIF manifest must be.") from error
    except (ValueError, RecursionError) as error:
        raise UnreadableFile(f"{url} is not JSON. Give the IIIF manifest's own URL, and not a viewer's.") from error
    return node if isinstance(node, dict) else {}, file.getvalue(), answer.url


def fetch(url: str) -> Manifest | Collection:
    node, content, base = fetch_json(url)
    if kind(node) == "collection":
        return _collection(node, url, base)
    if kind(node) != "manifest" and "sequences" not in node:
        raise UnreadableFile(f"{url} is no IIIF Presentation 2 or 3 manifest or collection.")
    label, painted = _label(node), list(islice(paintings(node, base), MOST_PAGES + 1))
    _check(node, painted, f"The manifest “{label}” at {url}" if label else f"The manifest at {url}")
    given = (each.get("viewingDirection") for each in [node, *nodes(node, "sequences")])
    direction = next((each for each in given if each in _DIRECTIONS), None)
    return Manifest(content, address(node, base), label, _dublin_core(node, url), direction, _with_unique_ids(painted))


def _label(node: Node) -> str | None:
    return next(iter(texts(node.get("label"))), None)


def _collection(node: Node, url: str, base: URL) -> Collection:
    """The further pages of a paged collection are collections too."""
    listed = nodes(node, "items", "members", "collections", "manifests", "first", "next")
    members = {link: Member(url=link, label=_label(each)) for each in listed if (link := address(each, base))}
    if not members:
        raise UnreadableFile(f"The collection at {url} has no members.")
    return Collection(list(members.values()))


def _check(node: Node, painted: list[Painting], name: str) -> None:
    # Version 2 has no audio or video. Its extension for them leaves a placeholder image on one canvas.
    media = [medium(each) for sequence in nodes(node, "mediaSequences") for each in nodes(sequence, "elements")]
    if media or not any(painting.picture for painting in painted):
        held = " and ".join(dict.fromkeys(media or [painting.instead for painting in painted])) or "no canvas"
        raise UnreadableFile(f"{name} holds {held}. Only images of pages can be read.")
    if len(painted) > MOST_PAGES:
        raise TooLarge(f"{name} has more images than the limit of {MOST_PAGES:,}.")


def _with_unique_ids(painted: list[Painting]) -> list[Painting]:
    """Our manifest takes over a canvas's id, where that is valid and names one page."""
    counts = Counter(painting.canvas_id for painting in painted)

    def usable(link: str | None) -> bool:
        return link is not None and counts[link] == 1 and link.startswith("http") and not set(link) & set("# ")

    return [each if usable(each.canvas_id) else each.model_copy(update={"canvas_id": None}) for each in painted]


def _dublin_core(node: Node, url: str) -> dict[DublinCoreElement, list[str]]:
    statements = [each.get("value") for each in nodes(node, "requiredStatement")]
    fields: dict[DublinCoreElement, list[str]] = {
        "title": texts(node.get("label")),
        "description": texts(node.get("summary") or node.get("description")),
        "rights": [
            text for each in [*map(node.get, ("rights", "license", "attribution")), *statements] for text in texts(each)
        ],
        "source": texts(url),
    }
    for entry in nodes(node, "metadata"):
        names = (name.lower().removesuffix("(s)") for name in texts(entry.get("label")))
        if element := next(filter(None, map(_ELEMENTS.get, names)), None):
            fields[element] = fields.get(element, []) + texts(entry.get("value"))
    fields["date"] = fields.get("date") or [text[:10] for text in texts(node.get("navDate"))]
    return {element: [text[:20_000] for text in dict.fromkeys(values)][:200] for element, values in fields.items()}
