"""From an engine's file to the same file, corrected."""

from collections.abc import Sequence
from pathlib import PurePath

from lxml import etree

from unshelve_core.errors import UnreadableFile
from unshelve_core.messages.postcorrect import Corrector
from unshelve_core.text import decode, nfc
from unshelve_gateway.correction.lines import correct_lines, correct_texts
from unshelve_gateway.correction.markup.alto import Alto
from unshelve_gateway.correction.markup.dialect import Dialect
from unshelve_gateway.correction.markup.hocr import Hocr
from unshelve_gateway.correction.markup.page_xml import PageXml
from unshelve_gateway.correction.markup.words import WordLine
from unshelve_gateway.formats import xml
from unshelve_gateway.formats.xml import Element

_HTML_SUFFIXES = (".hocr", ".html", ".htm", ".xhtml")
_DIALECTS: dict[str, Dialect] = {"alto": Alto(), "PcGts": PageXml(), "html": Hocr()}


def is_markup(content: bytes, name: str) -> bool:
    return PurePath(name).suffix.lower() in (".xml", *_HTML_SUFFIXES) or b"<?xml" in content[:16]


def correct_markup(corrector: Corrector, content: bytes, name: str) -> tuple[bytes, str]:
    """The corrected file and its media type."""
    root, is_xml = _parse(content, name)
    kind = str(root.tag).rpartition("}")[2]
    if kind not in _DIALECTS or (kind == "html" and b"ocr_" not in content):
        raise UnreadableFile(f"{name} is not ALTO, PAGE or hOCR. If it is plain text, name it NAME.txt.")
    dialect = _DIALECTS[kind]
    try:
        lines = [WordLine(dialect, words) for words in dialect.word_lines(root)]
        _correct_passages(corrector, dialect, list(dialect.passages(root)))
    except ValueError as error:
        raise UnreadableFile(f"{name} has a coordinate or index that is no number: {error}") from error
    corrected = correct_texts(corrector, [line.text for line in lines])
    changed = {element for line, text in zip(lines, corrected, strict=True) for element in line.write(text.words)}
    dialect.finish(root, changed)
    if is_xml:
        return etree.tostring(root.getroottree(), encoding="UTF-8", xml_declaration=True), "application/xml"
    return etree.tostring(root.getroottree(), encoding="UTF-8", method="html"), "text/html"


def _parse(content: bytes, name: str) -> tuple[Element, bool]:
    """The root, and whether the file is XML: hOCR may be XHTML or HTML."""
    if PurePath(name).suffix.lower() not in _HTML_SUFFIXES or b"<?xml" in content[:16]:
        return xml.parse(content, name), True
    root = etree.HTML(decode(content, name))
    if root is None:
        raise UnreadableFile(f"{name} is empty.")
    return root, False


def _correct_passages(corrector: Corrector, dialect: Dialect, passages: Sequence[Element]) -> None:
    texts = [nfc(dialect.text(passage)).split("\n") for passage in passages]
    corrections = correct_lines(corrector, [line for lines in texts for line in lines])
    for passage, lines in zip(passages, texts, strict=True):
        corrected = [next(corrections).text for _ in lines]
        if corrected != lines:
            dialect.set_text(passage, "\n".join(corrected))
