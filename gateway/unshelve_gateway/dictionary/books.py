"""What a project's books add to a look-up: how its OCR errs, and where a word stands."""

import time
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from sqlmodel import Session

from unshelve.choices import Layer
from unshelve_core.error_rates import confusions
from unshelve_core.errors import InvalidInput
from unshelve_core.messages.dictionary import BookLine, Misreading, Usage
from unshelve_core.text import graphemes, tidy
from unshelve_gateway.documents.layers import layers_of
from unshelve_gateway.projects.tables import ProjectRow
from unshelve_gateway.projects.texts import batches_of_pages
from unshelve_gateway.search.hits import Search, search

_MOST_COUNTED = 10_000
_MOST_LINES, _MOST_MISREADINGS, _LONGEST_MISREADING = 5000, 100, 3
_KEPT_FOR_TIMES_ITS_COST = 200
_misreadings: dict[str, tuple[float, list[Misreading]]] = {}


def usage(db: Session, project: ProjectRow, form: str, examples: int) -> Usage | None:
    """None for an affix or clitic, which is no word of the text, and for a phrase that is too long to search for."""
    if form != form.strip("-="):
        return None
    try:
        hits = search(db, project, Search(form.replace("*", " ")), _MOST_COUNTED)
    except InvalidInput:
        return None
    lines = {(hit.page_id, hit.line_id): hit for hit in hits.items}
    return Usage(
        frequency=len(hits.items),
        is_at_least=hits.next is not None,
        lines=[
            BookLine(document_id=hit.document_id, page=hit.page, line=hit.line_id, text=hit.line)
            for hit in islice(lines.values(), examples)
        ],
    )


def misreadings(db: Session, project: ProjectRow) -> list[Misreading]:
    """They are counted again so seldom that counting takes a two-hundredth of the time."""
    expiry, found = _misreadings.get(project.id, (0, []))
    if (started := time.monotonic()) > expiry:
        found = _count(list(islice(_read_and_corrected(db, project), _MOST_LINES)))
        _misreadings[project.id] = started + _KEPT_FOR_TIMES_ITS_COST * (time.monotonic() - started), found
    return found


def _read_and_corrected(db: Session, project: ProjectRow) -> Iterator[tuple[str, str]]:
    for pages in batches_of_pages(db, project, transcribed=True):
        layers = layers_of(db, pages)
        for page in pages:
            read = {line.line: line.text for line in layers[page.id][Layer.FIRST_PASS]}
            yield from ((read[line.line], line.text) for line in layers[page.id][Layer.HUMAN] if line.line in read)
            if page.transcription and read:
                yield " ".join(read.values()), " ".join(page.transcription)


def _count(pairs: list[tuple[str, str]]) -> list[Misreading]:
    counts = Counter[tuple[str, str]]()
    for each in confusions(pairs, 20 * _MOST_MISREADINGS):
        truth, output = graphemes(each.truth), graphemes(each.output)
        for piece in zip(truth, output, strict=True) if len(truth) == len(output) else [(each.truth, each.output)]:
            counts[piece] += each.count * (max(len(truth), len(output)) <= _LONGEST_MISREADING)
    text = tidy(" ".join(truth for _, truth in pairs))
    return [
        Misreading(truth, output, min(count / (text.count(truth) + 2), 1))
        for (truth, output), count in (+counts).most_common(_MOST_MISREADINGS)
    ]
