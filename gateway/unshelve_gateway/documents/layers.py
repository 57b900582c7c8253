"""A page's text layers: saving them, and laying them over each other."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from sqlmodel import Session, col, delete, select

from unshelve.choices import Layer, TextRole
from unshelve.schemas.documents import PageText
from unshelve_core.errors import NotFound
from unshelve_core.messages.ocr import ScanPage
from unshelve_core.page import Layout, LineText
from unshelve_core.text import tidy
from unshelve_gateway.documents.tables import DocumentRow, HumanLineRow, MachineLayerRow, PageRow, page_batches
from unshelve_gateway.documents.word_boxes import retyped
from unshelve_gateway.formats.transcriptions import Transcription

Layers = dict[Layer, list[LineText]]
"""The lowest layer first."""
Listener = Callable[[Session, PageRow], None]
_listeners: list[Listener] = []
_TELLING = "telling listeners"


def on_text_change(listener: Listener) -> Listener:
    """Have `listener` called in the transaction that saves any layer of a page. What it saves itself calls nobody."""
    _listeners.append(listener)
    return listener


def _tell_listeners(db: Session, page: PageRow) -> None:
    db.flush()
    if db.info.get(_TELLING):
        return
    db.info[_TELLING] = True
    try:
        for listener in _listeners:
            listener(db, page)
    finally:
        db.info[_TELLING] = False


def to_read(db: Session, page: PageRow, new_lines: bool = False) -> ScanPage:
    """What to send to the ocr service. Lines that were imported or corrected are kept even with `new_lines`."""
    afresh = new_lines and not page.lines_imported and not human_lines(db, page)
    return ScanPage(scan=page.scan, index=page.index, layout=None if afresh else page.lasting_layout)


def save_reading(
    db: Session,
    page: PageRow,
    layout: Layout | None,
    layers: Mapping[Layer, Sequence[LineText]],
    engines: Mapping[Layer, str],
    human: Sequence[LineText] = (),
) -> None:
    """Replace all the machine layers, since each was made from the one below. `human` lines are added."""
    db.exec(delete(MachineLayerRow).where(col(MachineLayerRow.page_id) == page.id))
    if layout is None or page.lasting_layout is None or page.lasting_layout.lines != layout.lines:
        page.layout = layout
    for layer, texts in layers.items():
        db.add(MachineLayerRow(page_id=page.id, layer=layer, engine=engines[layer], texts=list(texts)))
    db.add_all(HumanLineRow(page_id=page.id, line_id=text.line, text=text.text, words=text.words) for text in human)
    _tell_listeners(db, page)


def save_layer(db: Session, page: PageRow, layer: Layer, engine: str, texts: Sequence[LineText]) -> None:
    """One machine layer, on the lines that the page has."""
    db.merge(MachineLayerRow(page_id=page.id, layer=layer, engine=engine, texts=list(texts)))
    _tell_listeners(db, page)


def import_text(db: Session, page: PageRow, given: Transcription, role: TextRole) -> None:
    """For a page that has no text. Ground truth without lines waits for a training to align it."""
    if given.layout is None:
        page.transcription = given.lines or None
        return
    page.lines_imported = bool(given.layout.lines)
    if role is TextRole.FIRST_PASS:
        save_reading(db, page, given.layout, {Layer.FIRST_PASS: given.texts}, {Layer.FIRST_PASS: given.engine})
    else:
        save_reading(db, page, given.layout, {}, {}, human=[text for text in given.texts if text.text])


def save_human_line(db: Session, page: PageRow, line_id: str, text: str) -> None:
    place = next((at for at, line in enumerate(page.layout.lines if page.layout else []) if line.id == line_id), None)
    if page.layout is None or place is None:
        raise NotFound(f"Page {page.number} has no line {line_id}.")
    read, shown = (page_text(db, page, top).lines[place] for top in (Layer.CORRECTED, Layer.HUMAN))
    typed = retyped(read if read.words else shown, tidy(text), page.layout.lines[place], page.layout.turn)
    db.merge(HumanLineRow(page_id=page.id, line_id=line_id, text=typed.text, words=typed.words))
    _tell_listeners(db, page)


def human_lines(db: Session, page: PageRow) -> dict[str, str]:
    """The text that people gave, by the id of its line."""
    return dict(db.exec(select(HumanLineRow.line_id, HumanLineRow.text).where(HumanLineRow.page_id == page.id)).all())


def up_to(top: Layer) -> list[Layer]:
    return list(Layer)[: list(Layer).index(top) + 1]


def page_text(db: Session, page: PageRow, top: Layer = Layer.HUMAN) -> PageText:
    """Each line's text from the highest layer that has it, up to `top`."""
    return next(texts_of(db, [page], top))


def page_texts(db: Session, document: DocumentRow, top: Layer = Layer.HUMAN) -> Iterator[PageText]:
    """All the pages in order, a few in memory at a time."""
    for pages in page_batches(db, document):
        yield from texts_of(db, pages, top)


def texts_of(db: Session, pages: Sequence[PageRow], top: Layer) -> Iterator[PageText]:
    texts, engines = _load(db, pages, top)
    for page in pages:
        engine = ", ".join(engines[page.id][layer] for layer in Layer if layer in engines[page.id]) or None
        text = overlay(page.number, page.layout, texts[page.id], engine)
        yield text.model_copy(update={"id": page.id, "label": page.label, "unplaced": page.unplaced})


def layers_of(db: Session, pages: Sequence[PageRow]) -> dict[str, Layers]:
    """Every layer of each page, by the page's id. One that it lacks is empty."""
    return _load(db, pages, list(Layer)[-1])[0]


def _load(db: Session, pages: Sequence[PageRow], top: Layer) -> tuple[dict[str, Layers], dict[str, dict[Layer, str]]]:
    ids, shown = [page.id for page in pages], up_to(top)
    texts: dict[str, Layers] = {each: {layer: [] for layer in shown} for each in ids}
    engines: dict[str, dict[Layer, str]] = {each: {} for each in ids}
    machine = select(MachineLayerRow).where(col(MachineLayerRow.page_id).in_(ids))
    for row in db.exec(machine.where(col(MachineLayerRow.layer).in_(shown))):
        texts[row.page_id][Layer(row.layer)], engines[row.page_id][Layer(row.layer)] = row.texts, row.engine
    for line in db.exec(select(HumanLineRow).where(col(HumanLineRow.page_id).in_(ids))) if Layer.HUMAN in shown else ():
        texts[line.page_id][Layer.HUMAN].append(line.line_text)
    return texts, engines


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
