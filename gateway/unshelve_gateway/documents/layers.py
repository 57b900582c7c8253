"""A page's text layers, laid over each other."""

from collections.abc import Mapping, Sequence

from sqlmodel import Session, select

from unshelve.choices import Layer
from unshelve.schemas.documents import PageText
from unshelve_core.errors import NotFound
from unshelve_core.page import Layout, LineText
from unshelve_core.text import tidy
from unshelve_gateway.documents.tables import HumanLineRow, MachineLayerRow, PageRow


def human_lines(db: Session, page: PageRow) -> dict[str, str]:
    """The text that people gave, by the id of its line."""
    return dict(db.exec(select(HumanLineRow.line_id, HumanLineRow.text).where(HumanLineRow.page_id == page.id)).all())


def save_human_line(db: Session, page: PageRow, line_id: str, text: str) -> None:
    if page.layout is None or all(line.id != line_id for line in page.layout.lines):
        raise NotFound(f"Page {page.number} has no line {line_id}.")
    db.merge(HumanLineRow(page_id=page.id, line_id=line_id, text=tidy(text)))


def page_text(db: Session, page: PageRow, top: Layer = Layer.HUMAN) -> PageText:
    """Each line's text from the highest layer that has it, up to `top`."""
    rows = {row.layer: row for row in db.exec(select(MachineLayerRow).where(MachineLayerRow.page_id == page.id))}
    shown = list(Layer)[: list(Layer).index(top) + 1]
    layers = {layer: rows[layer].texts for layer in shown if layer in rows}
    engine = ", ".join(rows[layer].engine for layer in layers) or None
    if top is Layer.HUMAN:
        given = human_lines(db, page).items()
        layers[top] = [LineText(line=line, text=text, confidence=1, words=[]) for line, text in given]
    return overlay(page.number, page.layout, layers, engine)


def overlay(
    number: int, layout: Layout | None, layers: Mapping[Layer, Sequence[LineText]], engine: str | None
) -> PageText:
    """`layers` holds the lowest layer first."""
    highest = {text.line: (layer, text) for layer, texts in layers.items() for text in texts}
    chosen = [highest.get(line.id) or _unread(line.id) for line in (layout.lines if layout else [])]
    lines = [text for _, text in chosen]
    text = "\n".join(line.text for line in lines)
    sources = [layer for layer, _ in chosen]
    return PageText(number=number, text=text, engine=engine, layout=layout, lines=lines, layers=sources)


def _unread(line_id: str) -> tuple[Layer, LineText]:
    return Layer.FIRST_PASS, LineText(line=line_id, text="", confidence=0, words=[])
