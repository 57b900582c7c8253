"""A project of made-up pages, saved as a job saves them and indexed by the gateway's own code."""

import gc
import os
import random
import time
from collections.abc import Iterator
from pathlib import Path

from pydantic_core import to_json
from sqlalchemy import column, insert, table
from sqlmodel import Session

from unshelve_gateway.database import engine, migrate, open_session
from unshelve_gateway.documents.tables import DocumentRow, PageRow
from unshelve_gateway.projects.tables import ProjectRow
from unshelve_gateway.search.indexing import index_marked
from unshelve_gateway.search.marks import reindex_document

PROJECT = "bench"
_PAGES_A_DOCUMENT, _LINES, _WORDS_A_LINE = 250, 30, 9
_MISREAD = 0.02
_LAYERS = table("machine_layers", *map(column, ("page_id", "layer", "engine", "texts")))


def words_of_a_page(source: list[str], chance: random.Random) -> list[str]:
    """Runs of the source's words. Some get a wrong letter, which grows the vocabulary as OCR does."""
    words: list[str] = []
    while len(words) < _LINES * _WORDS_A_LINE:
        start = chance.randrange(len(source))
        words += source[start : start + chance.randint(4, 12)]
    for place in chance.sample(range(len(words)), round(_MISREAD * len(words))):
        word, at = words[place], chance.randrange(len(words[place]))
        words[place] = word[:at] + chance.choice(chance.choice(source)) + word[at + 1 :]
    return words[: _LINES * _WORDS_A_LINE]


def build(home: Path, source: list[str], pages: int) -> float:
    """The seconds of processor time that indexing took in this process."""
    unused = {f"UNSHELVE_{name}_URL": "unused" for name in ("OCR", "POSTCORRECT", "LEXICON", "SYNTH")}
    os.environ.update(unused, UNSHELVE_HOME=str(home), UNSHELVE_SERVICE_TOKEN="unused" * 3)
    home.mkdir(parents=True)
    migrate(engine())
    gc.freeze()
    gc.set_threshold(50_000)  # As the gateway does.
    with open_session() as db, db.begin():
        db.add(project := ProjectRow(name=PROJECT))
    chance, seconds = random.Random(0), 0.0
    for first in range(0, pages, _PAGES_A_DOCUMENT):
        with open_session() as db, db.begin():
            count = min(_PAGES_A_DOCUMENT, pages - first)
            _add_document(db, project, [words_of_a_page(source, chance) for _ in range(count)])
        started = time.process_time()
        while index_marked():
            pass
        seconds += time.process_time() - started
        print(f"\r{first + count:,} pages", end="", flush=True)
    return seconds


def _add_document(db: Session, project: ProjectRow, pages: list[list[str]]) -> None:
    db.add(document := DocumentRow(project_id=project.id, name="volume.pdf", sha256="", size=0, pages=len(pages)))
    db.flush()
    layout = {"width": 2000, "height": 3000, "lines": list(_layout_lines())}
    rows = [{"id": os.urandom(16).hex(), "number": number} for number in range(1, len(pages) + 1)]
    shared = PageRow(document_id=document.id, number=0, width=2000, height=3000).model_dump()
    shared["layout"] = PageRow.model_validate(shared | {"layout": layout}).layout
    db.connection().execute(insert(PageRow), [shared | row for row in rows])
    layers = [
        {"page_id": row["id"], "layer": "first_pass", "engine": "none", "texts": to_json(list(_texts(words))).decode()}
        for row, words in zip(rows, pages, strict=True)
    ]
    db.connection().execute(insert(_LAYERS), layers)
    reindex_document(db, document.id)


def _layout_lines() -> Iterator[dict[str, object]]:
    for line in range(_LINES):
        top = 100 + 90 * line
        yield {
            "id": f"l{line}",
            "region": "r1",
            "polygon": [(100, top), (1900, top), (1900, top + 70), (100, top + 70)],
        }


def _texts(words: list[str]) -> Iterator[dict[str, object]]:
    for line in range(_LINES):
        own, top = words[line * _WORDS_A_LINE : (line + 1) * _WORDS_A_LINE], 100 + 90 * line
        boxes = [(100 + 200 * at, top, 110 + 200 * at + 12 * len(word), top + 70) for at, word in enumerate(own)]
        placed = [{"text": word, "box": box, "confidence": 0.9} for word, box in zip(own, boxes, strict=True)]
        yield {"line": f"l{line}", "text": " ".join(own), "confidence": 0.9, "words": placed}
