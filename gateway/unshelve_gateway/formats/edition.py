"""A document as an export sees it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from sqlmodel import Session, col, select

from unshelve.choices import Layer
from unshelve.schemas.documents import Document, PageText
from unshelve_core.page import Layout
from unshelve_gateway.documents.layers import texts_of, up_to
from unshelve_gateway.documents.tables import DocumentRow, HumanLineRow, MachineLayerRow, PageRow, page_batches
from unshelve_gateway.formats.leaf import Leaf, provenance


@dataclass(frozen=True)
class Edition:
    db: Session
    row: DocumentRow
    top: Layer

    @cached_property
    def document(self) -> Document:
        return Document.model_validate(self.row)

    @cached_property
    def provenance(self) -> str:
        """All that made the text, on any page."""
        own, shown = PageRow.document_id == self.row.id, col(MachineLayerRow.layer).in_(up_to(self.top))
        machines = select(MachineLayerRow.layer, MachineLayerRow.engine).join(PageRow).where(own, shown).distinct()
        found: Iterable[tuple[str, str]] = self.db.exec(machines)
        engines = [engine for _, engine in sorted(found, key=lambda pair: (list(Layer).index(Layer(pair[0])), pair[1]))]
        typed = self.db.exec(select(HumanLineRow.line_id).join(PageRow).where(own).limit(1)).first()
        return provenance(", ".join(engines), typed is not None and Layer.HUMAN in up_to(self.top))

    def pages(self) -> Iterator[tuple[PageRow, PageText]]:
        for rows in page_batches(self.db, self.row):
            yield from zip(rows, texts_of(self.db, rows, self.top), strict=True)

    def leaf(self, row: PageRow, text: PageText, image: str | None = None) -> Leaf:
        """A page that has not been read has no lines."""
        layout = text.layout or Layout(width=row.width, height=row.height, lines=[])
        return Leaf(self.document, text, layout, image or row.scan_name.rpartition("/")[2], row.scan_page)
