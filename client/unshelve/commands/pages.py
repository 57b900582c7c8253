"""`unshelve pages`."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from unshelve.choices import Layer
from unshelve.client import Client
from unshelve.commands.documents import print_row
from unshelve.commands.jobs import see_through
from unshelve.commands.lookup import document_id
from unshelve.commands.progress import say, say_passed_over
from unshelve.commands.server import connect
from unshelve.page_labels import counted_from
from unshelve.schemas.custody import Page
from unshelve.schemas.jobs import DigitizeRequest
from unshelve.sources import find_scans
from unshelve_core.errors import InvalidInput


@contextmanager
def _open(project: str, named: str, *services: str) -> Iterator[tuple[Client, str]]:
    with connect(*services) as client:
        yield client, document_id(client, project, named)


def select(listed: str, pages: list[Page]) -> list[Page]:
    """As in `3`, `5-8`, `9-` for the rest, `8-5` backwards, or several of these with commas between."""
    chosen = []
    for part in listed.split(","):
        if not (span := re.fullmatch(r"\s*([0-9]{1,9})\s*([-–]\s*([0-9]{1,9})?)?\s*", part)):
            raise InvalidInput(f"{listed!r} names no pages. Write them as in 3,5-8,12-.")
        first, last = int(span[1]), int(span[3] or (len(pages) if span[2] else span[1]))
        if outside := [number for number in (first, last) if not 1 <= number <= len(pages)]:
            raise InvalidInput(f"The document has {len(pages)} pages, so there is no page {outside[0]}.")
        chosen += pages[first - 1 : last] if first <= last else pages[last - 1 : first][::-1]
    return list({page.id: page for page in chosen}.values())


def list_pages(named: str, project: str) -> None:
    with _open(project, named) as (client, document):
        for page in client.archive.pages(document):
            print_row(page.number, page.label, page.scan_name, page.index + 1)


def show(named: str, number: int, project: str, layer: Layer) -> None:
    with _open(project, named) as (client, document):
        page = client.page(document, number, layer)
    for line, source in zip(page.lines, page.layers, strict=True):
        print_row(line.line, source, line.text)
    for text in page.unplaced:
        print_row(None, "unplaced", text)


def correct(named: str, number: int, line_id: str, text: str, project: str) -> None:
    with _open(project, named) as (client, document):
        client.correct_line(document, number, line_id, text)


def label(named: str, listed: str, first: str, project: str) -> None:
    with _open(project, named) as (client, document):
        pages = select(listed, list(client.archive.pages(document)))
        labels = counted_from(first, len(pages))
        client.archive.label(document, {page.id: text or None for page, text in zip(pages, labels, strict=True)})


def move(named: str, listed: str, project: str, before: int | None) -> None:
    with _open(project, named) as (client, document):
        pages = list(client.archive.pages(document))
        moved = [page.id for page in select(listed, pages)]
        place = select(str(before), pages)[0].number - 1 if before and before != len(pages) + 1 else len(pages)
        leaving = set(moved)
        ahead, behind = (
            [page.id for page in part if page.id not in leaving] for part in (pages[:place], pages[place:])
        )
        client.archive.reorder(document, ahead + moved + behind)


def insert(named: str, paths: list[Path], project: str, before: int | None, language: str | None) -> None:
    found = find_scans(paths)
    say_passed_over(found.passed_over, "as they are no images or PDFs")
    with _open(project, named, "ocr") as (client, document):
        if language:
            client.language(language)
        client.archive.insert(document, found.scans, before)
        job = client.digitize(project, DigitizeRequest(documents=[document], pages="unread", language=language))
        see_through(client, job)


def replace(named: str, number: int, scan: Path, project: str, language: str | None) -> None:
    with _open(project, named, "ocr") as (client, document):
        page = client.archive.replace(document, number, scan, language)
    say(f"Read page {number} from {scan}. Corrected lines that it keeps: {page.layers.count(Layer.HUMAN)}.")
    for text in page.unplaced:
        say(f"This correction fits none of its lines, and is kept aside: {text}")


def remove(named: str, number: int, project: str, with_corrections: bool) -> None:
    with _open(project, named) as (client, document):
        client.archive.remove(document, number, with_corrections)
