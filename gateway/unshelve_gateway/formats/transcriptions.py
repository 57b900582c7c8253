"""Reading the text that comes with a scan: plain text, or ALTO or PAGE with its lines."""

from collections.abc import Sequence
from dataclasses import dataclass

from lxml import etree

from unshelve_core.errors import UnreadableFile
from unshelve_core.page import Layout, LineText
from unshelve_core.text import decode, split_lines, tidy
from unshelve_gateway.formats import alto, page_xml, xml
from unshelve_gateway.formats.placing import place
from unshelve_gateway.formats.xml import XmlPage

Size = tuple[int, int]
_READERS = {"alto": alto.read, "PcGts": page_xml.read}


@dataclass(frozen=True)
class Transcription:
    """The text of one page. With a layout there is one text, perhaps empty, for each of its lines."""

    lines: list[str]
    layout: Layout | None = None
    texts: Sequence[LineText] = ()
    engine: str = ""
    label: str | None = None


def read_transcription(content: bytes, name: str, sizes: Sequence[Size]) -> list[Transcription]:
    """One for each of the first pages of a scan whose pages have these sizes."""
    if name.lower().endswith(".xml"):
        pages = _read_xml(content, name)
        _check_count(name, len(pages), len(sizes))
        return [_fit(page, size, name) for page, size in zip(pages, sizes, strict=False)]
    return _read_text(decode(content, name), name, len(sizes))


def _read_text(text: str, name: str, page_count: int) -> list[Transcription]:
    if page_count > 1 and "\f" not in text:
        raise UnreadableFile(
            f"{name} has no form feed (U+000C), and its scan has {page_count} pages. End each with one."
        )
    parts = text.split("\f") if page_count > 1 else [text.replace("\f", "\n")]
    pages = [Transcription([line for line in map(tidy, split_lines(part)) if line]) for part in parts]
    while pages and not pages[-1].lines:
        pages.pop()
    _check_count(name, len(pages), page_count)
    return pages


def _check_count(name: str, transcribed: int, scanned: int) -> None:
    if transcribed > scanned:
        raise UnreadableFile(f"{name} holds {transcribed} pages, and its scan has {scanned}.")


def _read_xml(content: bytes, name: str) -> list[XmlPage]:
    root = xml.parse(content, name, remove_comments=True)
    kind = etree.QName(root).localname
    if kind not in _READERS:
        raise UnreadableFile(f"{name} is neither ALTO nor PAGE: its root is <{kind}>.")
    try:
        return _READERS[kind](root)
    except ValueError as error:
        raise UnreadableFile(f"{name} has a coordinate or index that is no number: {error}") from error


def _fit(page: XmlPage, size: Size, name: str) -> Transcription:
    """Where the lines cannot be placed on the scan, their text alone, to be aligned."""
    label = tidy(page.label or "")[:500] or None
    if (placed := place(page, size)) is None:
        lines = [text for line in page.lines for text in map(tidy, split_lines(line.text)) if text]
        return Transcription(lines, label=label)
    layout, texts = placed
    engine = f"{tidy(page.software or '')[:500] or 'an unnamed engine'} (imported from {name.rpartition('/')[2]})"
    return Transcription([text.text for text in texts], layout, texts, engine, label)
