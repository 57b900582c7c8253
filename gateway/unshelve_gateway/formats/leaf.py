"""One page as the writers of ALTO, PAGE and hOCR see it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from unshelve.choices import Layer
from unshelve.schemas.documents import Document, PageText
from unshelve_core.messages.ocr import ScanPage
from unshelve_core.page import Box, Layout, Line, LineText
from unshelve_gateway.formats.xml import software


def provenance(engines: str | None, has_human_lines: bool) -> str:
    makers = [*filter(None, [engines]), *["typed by people"] * has_human_lines]
    return f"{software()}: {', '.join(makers) or 'not read'}"


@dataclass(frozen=True)
class Region:
    """Consecutive lines of one block, with their text."""

    id: str
    lines: list[tuple[Line, LineText]]

    @property
    def box(self) -> Box:
        return Box.around([point for line, _ in self.lines for point in line.polygon])


@dataclass(frozen=True)
class Leaf:
    document: Document
    page: PageText
    layout: Layout
    image: str
    """The name of the file that the coordinates refer to."""
    scan: ScanPage

    @property
    def provenance(self) -> str:
        return provenance(self.page.engine, Layer.HUMAN in self.page.layers)

    def regions(self) -> Iterator[Region]:
        lines = zip(self.layout.lines, self.page.lines, strict=True)
        for number, (_, own) in enumerate(groupby(lines, key=lambda pair: pair[0].region), 1):
            yield Region(f"region_{number}", list(own))
