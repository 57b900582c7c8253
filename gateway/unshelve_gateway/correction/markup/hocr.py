"""hOCR's words."""

import re
from collections.abc import Iterator

from unshelve_core.page import Box
from unshelve_gateway.correction.markup.dialect import Dialect
from unshelve_gateway.formats.xml import Element

_LINES = {"ocr_line", "ocrx_line", "ocr_header", "ocr_footer", "ocr_caption", "ocr_textfloat"}
_WORDS = {"ocrx_word", "ocr_word"}
_BOX = re.compile(r"\bbbox\s+(-?\d+)\s+(-?\d+)\s+(-?\d+)\s+(-?\d+)")
_VOID = {"br", "hr", "img", "link", "meta"}


class Hocr(Dialect):
    def word_lines(self, root: Element) -> Iterator[list[Element]]:
        return (_innermost(line, _WORDS) for line in _innermost(root, _LINES))

    def passages(self, root: Element) -> Iterator[Element]:
        return (line for line in _innermost(root, _LINES) if not _innermost(line, _WORDS))

    def text(self, element: Element) -> str:
        letters = _innermost(element, {"ocrx_cinfo"})
        if any("x_bboxes" in letter.get("title", "") for letter in letters):  # Tesseract puts each on its own line.
            return "".join(letter.text or "" for letter in letters if "x_bboxes" in letter.get("title", ""))
        return " ".join("".join(map(str, element.itertext())).split())

    def set_text(self, element: Element, text: str) -> None:
        """A style around the whole text, such as `<em>`, stays."""
        while len(element) == 1 and not element[0].get("class") and self.text(element[0]) == self.text(element):
            element = element[0]
        del element[:]
        element.text = text

    def box(self, word: Element) -> Box | None:
        found = _BOX.search(word.get("title", ""))
        return Box(*map(int, found.groups())) if found else None

    def set_box(self, word: Element, box: Box) -> None:
        word.set("title", _BOX.sub("bbox {} {} {} {}".format(*box), word.get("title", "")))

    def insert(self, word: Element, after: Element) -> None:
        after.addnext(word)
        after.tail = after.tail or " "

    def finish(self, root: Element, changed: set[Element]) -> None:
        """A browser takes `<title/>` for a title that never ends."""
        for element in root.iter("{*}*"):
            if element.text is None and str(element.tag).rpartition("}")[2] not in _VOID:
                element.text = ""


def _innermost(parent: Element, classes: set[str]) -> list[Element]:
    found = (each for each in parent.iterdescendants("{*}*") if classes.intersection(each.get("class", "").split()))
    return [element for element in found if not _innermost(element, classes)]
