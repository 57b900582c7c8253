"""hOCR, written as XHTML that an HTML parser reads alike: no element is empty, since `<span/>` would never end."""

from collections.abc import Iterator

from unshelve_core.page import Box, Line, LineText
from unshelve_core.text import is_right_to_left
from unshelve_gateway.formats.leaf import Leaf
from unshelve_gateway.formats.xml import DECLARATION, escape

_CAPABILITIES = "ocr_page ocr_carea ocr_par ocr_line ocrx_word ocrp_wconf ocrp_dir"


def write(leaf: Leaf) -> bytes:
    head = f'{DECLARATION}<!DOCTYPE html>\n<html xmlns="http://www.w3.org/1999/xhtml">\n'
    return "".join([head, *_head(leaf), *_body(leaf), "</html>\n"]).encode()


def _head(leaf: Leaf) -> Iterator[str]:
    fields = [("ocr-system", leaf.provenance), ("ocr-capabilities", _CAPABILITIES)]
    fields += [
        (f"DC.{element}", value) for element, values in leaf.document.catalogue_record.items() for value in values
    ]
    yield f'<head>\n<meta charset="UTF-8"/>\n<title>{escape(leaf.document.name)}</title>\n'
    yield from (f'<meta name="{name}" content="{escape(content)}"/>\n' for name, content in fields)
    yield "</head>\n"


def _body(leaf: Leaf) -> Iterator[str]:
    number, label = leaf.page.number, leaf.page.label
    properties = [_bbox(Box(0, 0, leaf.layout.width, leaf.layout.height)), f"ppageno {number - 1}"]
    properties += [f"image {_quoted(leaf.image)}", *([f"lpageno {_quoted(label)}"] if label else [])]
    yield f'<body>\n<div class="ocr_page" id="page_{number}" title="{"; ".join(properties)}">\n'
    for region in leaf.regions():
        box = _bbox(region.box)
        yield f'<div class="ocr_carea" id="{region.id}" title="{box}">\n'
        yield f'<p class="ocr_par" id="{region.id}_text" title="{box}">\n'
        yield from (_line(line, text, leaf.layout.turn) for line, text in region.lines)
        yield "</p>\n</div>\n"
    yield "</div>\n</body>\n"


def _line(line: Line, text: LineText, turn: int) -> str:
    words = [
        f'<span class="ocrx_word" id="word_{line.id}_{number}" '
        f'title="{_bbox(word.box)}; x_wconf {round(100 * word.confidence)}">{escape(word.text)}</span>'
        for number, word in enumerate(text.words, 1)
    ]
    title, direction = (
        _bbox(line.box) + f"; textangle {turn}" * bool(turn),
        "rtl" if is_right_to_left(text.text) else "ltr",
    )
    content = " ".join(words) or escape(text.text)
    return f'<span class="ocr_line" id="line_{line.id}" title="{title}" dir="{direction}">{content}</span>\n'


def _bbox(box: Box) -> str:
    left, top, right, bottom = box
    return f"bbox {left} {top} {right} {bottom}"


def _quoted(text: str) -> str:
    """hOCR has no escapes, and its readers split a title at each semicolon."""
    return escape('"{}"'.format(text.replace('"', "%22").replace(";", "%3B")))
