"""What correction needs to know of a format."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar

from unshelve_core.page import Box
from unshelve_gateway.formats.xml import Element


class Dialect(ABC):
    id_attribute: ClassVar[str] = "id"

    @abstractmethod
    def word_lines(self, root: Element) -> Iterator[list[Element]]:
        """The word elements of each line."""

    @abstractmethod
    def passages(self, root: Element) -> Iterator[Element]:
        """The elements that hold one or more whole lines as one text."""

    @abstractmethod
    def text(self, element: Element) -> str: ...

    @abstractmethod
    def set_text(self, element: Element, text: str) -> None:
        """Also drops what described the old text letter by letter."""

    @abstractmethod
    def box(self, word: Element) -> Box | None: ...

    @abstractmethod
    def set_box(self, word: Element, box: Box) -> None: ...

    def insert(self, word: Element, after: Element) -> None:
        after.addnext(word)

    def remove(self, word: Element) -> None:
        detach(word)

    def finish(self, root: Element, changed: set[Element]) -> None:  # noqa: B027
        """Bring up to date whatever else depends on the words that changed."""


def detach(element: Element) -> None:
    parent = element.getparent()
    assert parent is not None
    parent.remove(element)
