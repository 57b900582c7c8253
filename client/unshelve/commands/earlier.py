"""What a project already has of the sources, so that sending them again leaves no correction or identifier behind."""

import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path

from unshelve.choices import Layer
from unshelve.client import Client
from unshelve.commands.progress import say, say_passed_over
from unshelve.file_names import is_scan
from unshelve.schemas.custody import Page
from unshelve.schemas.documents import Document
from unshelve.sources import Source
from unshelve.uploads import checksum, printable
from unshelve_core.errors import Conflict


def find_earlier(client: Client, project: str, source: Source, identifier: str | None) -> Document | None:
    """The document that the source became before, if it was worked on. It refuses an identifier that is another's."""
    holder = next(client.documents(project, identifier=identifier), None) if identifier else None
    earlier = _same_book(client, project, source) or (holder and client.archive.recall(project, source))
    if holder and (earlier is None or earlier.id != holder.id):
        raise Conflict(
            f"{source.name} cannot have the identifier {identifier}: the project's {holder.name} has it, and came of "
            "other files. Nothing was sent. To change that document's scans, use `unshelve pages insert` or `replace`."
        )
    return earlier


def _same_book(client: Client, project: str, source: Source) -> Document | None:
    """A folder that has changed is still the document of its name, if it has at least half of that one's scans."""
    if not source.members or source.text_as:
        return None
    name = unicodedata.normalize("NFC", printable(source.name))
    found = client.documents(project, q=" ".join(name.split())[-100:] or None)
    namesakes = [each for each in found if each.pages and unicodedata.normalize("NFC", each.name) == name]
    checksums = {file: checksum(file) for file in source.members} if namesakes else {}
    for document in namesakes:
        pages = list(client.archive.pages(document.id))
        scans = {page.scan_id for page in pages}
        if 2 * len(scans.intersection(checksums.values())) >= len(scans) and _worked_on(client, document, pages):
            _check_changes(client, document, pages, checksums)
            return document
    return None


def _worked_on(client: Client, document: Document, pages: Sequence[Page]) -> bool:
    if document.identifier or document.dublin_core or any(page.label for page in pages):
        return True
    return any(Layer.HUMAN in client.page(document.id, page.number).layers for page in pages)


def _check_changes(client: Client, document: Document, pages: Sequence[Page], checksums: Mapping[Path, str]) -> None:
    held = {original.sha256 for original in client.archive.originals(document.id)}
    new = [file for file, each in checksums.items() if each not in held]
    if scans := [file for file in new if is_scan(file)]:
        raise Conflict(
            f"The project has {document.name} already, without {scans[0]}"
            + f" and {len(scans) - 1} more" * (len(scans) > 1)
            + ". Nothing was sent. Use `unshelve pages insert` or `replace`, which keep its corrections and its "
            "record, or rename the folder to make a second document."
        )
    say_passed_over(new, f"as the project has {document.name} already")
    shown = list(dict.fromkeys(page.scan_id for page in pages))
    if shown != list(dict.fromkeys(each for file, each in checksums.items() if is_scan(file))):
        say(f"{document.name} keeps its pages and their order, which are not its folder's. See `unshelve pages list`.")
