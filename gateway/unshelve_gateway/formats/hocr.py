"""hOCR, written as XHTML that an HTML parser reads alike."""

from unshelve.schemas.documents import Document, PageText
from unshelve_core.page import Box, Layout, Line, LineText
from unshelve_core.text import is_right_to_left
from unshelve_gateway.formats import xml
from unshelve_gateway.formats.xml import Element, add


def write(document: Document, page: PageText, layout: Layout) -> bytes:
    root = xml.new_root("http://www.w3.org/1999/xhtml", "html")
    _describe(add(root, "head"), document, page)
    whole = Box(0, 0, layout.width, layout.height)
    element = _add(add(root, "body"), "div", "ocr_page", f"page_{page.number}", whole, f"ppageno {page.number - 1}")
    for region in xml.regions(page):
        area = _add(element, "div", "ocr_carea", region.id, region.box)
        paragraph = _add(area, "p", "ocr_par", f"{region.id}_text", region.box)
        for line, text in region.lines:
            _write_line(paragraph, line, text)
    return xml.serialize(root, doctype="<!DOCTYPE html>")


def _describe(head: Element, document: Document, page: PageText) -> None:
    add(head, "meta", charset="UTF-8")
    add(head, "title", document.name)
    add(head, "meta", name="ocr-system", content=f"{xml.software()}, {page.engine or 'transcription'}")
    add(
        head,
        "meta",
        name="ocr-capabilities",
        content="ocr_page ocr_carea ocr_par ocr_line ocrx_word ocrp_wconf ocrp_dir",
    )


def _write_line(paragraph: Element, line: Line, text: LineText) -> None:
    element = _add(paragraph, "span", "ocr_line", f"line_{line.id}", line.box)
    element.set("dir", "rtl" if is_right_to_left(text.text) else "ltr")
    for number, word in enumerate(text.words, 1):
        confidence = f"x_wconf {round(100 * word.confidence)}"
        _add(element, "span", "ocrx_word", f"word_{line.id}_{number}", word.box, confidence, text=word.text).tail = " "
    if text.text and not text.words:
        _add(element, "span", "ocrx_word", f"word_{line.id}_1", line.box, text=text.text)


def _add(parent: Element, tag: str, kind: str, name: str, box: Box, *properties: str, text: str = "\n") -> Element:
    """No element is left empty, since HTML takes `<span/>` for a span that never ends."""
    title = "; ".join(["bbox {} {} {} {}".format(*box), *properties])
    element = add(parent, tag, text, **{"class": kind, "id": name, "title": title})
    element.tail = "\n"
    return element
