"""Writing a corrected line back into the word elements that it was read from."""

import math
from copy import deepcopy

from unshelve_core.page import Box, LineText, Word
from unshelve_core.text import tidy
from unshelve_gateway.correction.markup.dialect import Dialect
from unshelve_gateway.formats.xml import Element


class WordLine:
    def __init__(self, dialect: Dialect, elements: list[Element]) -> None:
        self._dialect = dialect
        self._elements = [element for element in elements if tidy(dialect.text(element))]
        boxes = [box for element in self._elements if (box := dialect.box(element))]
        self._has_boxes = len(boxes) == len(self._elements)
        if not self._has_boxes:  # Stand-ins in a row, only to tell which new word comes from which old one.
            boxes = [Box(100 * place, 0, 100 * place + 90, 1) for place in range(len(self._elements))]
        texts = [tidy(dialect.text(element)) for element in self._elements]
        words = [Word(text=text, box=box, confidence=1) for text, box in zip(texts, boxes, strict=True)]
        self.text = LineText(line="", text=" ".join(texts), confidence=1, words=words)

    def write(self, words: list[Word]) -> list[Element]:
        """Each old element stays with the first word that comes from it. Returns the elements whose text changed."""
        if not words or words == self.text.words:  # ALTO has no line without a word.
            return []
        origins = self._origins(words)
        elements = [self._elements[origins[0]]]
        for place, origin in enumerate(origins[1:], 1):
            is_split = origin == origins[place - 1]
            elements.append(self._copy_after(elements[-1]) if is_split else self._elements[origin])
        for gone in set(self._elements) - set(elements):
            self._dialect.remove(gone)
        triples = zip(elements, (self.text.words[origin] for origin in origins), words, strict=True)
        return [element for element, old, new in triples if self._update(element, old, new)]

    def _origins(self, words: list[Word]) -> list[int]:
        """For each new word the old one that is nearest, never going back."""
        origins: list[int] = []
        for word in words:
            places = range(origins[-1] if origins else 0, len(self._elements))
            origins.append(min(places, key=lambda place: math.dist(self.text.words[place].box, word.box)))
        return origins

    def _copy_after(self, element: Element) -> Element:
        copy = deepcopy(element)
        for part in copy.iter("{*}*"):
            if name := part.get(self._dialect.id_attribute):
                part.set(self._dialect.id_attribute, f"{name}_split")
        self._dialect.insert(copy, after=element)
        return copy

    def _update(self, element: Element, old: Word, new: Word) -> bool:
        if self._has_boxes and new.box != old.box:
            self._dialect.set_box(element, new.box)
        if new.text != old.text:
            self._dialect.set_text(element, new.text)
        return new.text != old.text
