"""`unshelve documents` and `verify`."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from unshelve.choices import TextRole
from unshelve.commands import accession
from unshelve.commands.lookup import document_id
from unshelve.commands.progress import progress_bar, say, say_passed_over
from unshelve.commands.server import connect
from unshelve.file_names import safe_path
from unshelve.schemas.documents import DUBLIN_CORE_ELEMENTS, Description, Document, DublinCoreElement
from unshelve.sources import find_scans, find_transcribed
from unshelve_core.errors import Conflict, InvalidInput, UnreadableFile


def print_row(*cells: object) -> None:
    """One line, with a tab between the cells."""
    print("\t".join(" ".join(str("" if cell is None else cell).split()) for cell in cells))


def _print(document: Document) -> None:
    title = "; ".join(document.dublin_core.get("title", []))
    print_row(document.id, document.identifier, document.pages, document.name, title)


def add(paths: list[Path], *, project: str, text_as: TextRole | None, bind: bool, records: Path | None) -> None:
    found = find_transcribed(paths, bind, text_as) if text_as else find_scans(paths, bind)
    reason = "as no image takes them for its text" if text_as else "as they are no scans and --text-as is not given"
    say_passed_over([file for file in found.passed_over if file != records], reason)
    descriptions = accession.match_records(records, found.scans)
    with connect("ocr") as client:
        client.open_project(project)
        documents = accession.add(client, project, found.scans, descriptions)
    for document in documents:
        say(f"Failed: {document.problem.detail}") if document.problem else _print(document)
    if failed := sum(document.problem is not None for document in documents):
        raise UnreadableFile(f"{failed} of {len(documents)} files cannot be used.")


def _element(name: str) -> DublinCoreElement:
    for element in DUBLIN_CORE_ELEMENTS:
        if element == name.strip().lower():
            return element
    raise InvalidInput(f"{name!r} is no Dublin Core element. They are {', '.join(DUBLIN_CORE_ELEMENTS)}.")


def find(text: str | None, project: str, element: str | None) -> None:
    within = _element(element) if element else None
    with connect() as client:
        for document in client.documents(project, q=text, element=within):
            _print(document)


def describe(named: str, assignments: Sequence[str], project: str, identifier: str | None) -> None:
    fields: dict[DublinCoreElement, list[str]] = defaultdict(list)
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise InvalidInput(f"{assignment!r} is not ELEMENT=VALUE, as in title=Tales.")
        fields[_element(name)].append(value)
    given = Description(identifier=identifier, dublin_core=fields)
    with connect() as client:
        document = accession.amend(client, client.document(document_id(client, project, named)), given)
    for element, values in document.catalogue_record.items():
        for value in values:
            print_row(element, value)


def originals(named: str, project: str, out: Path | None) -> None:
    """The lines are those of `sha256sum`, whose `--check` takes them."""
    with connect() as client:
        document, taken = document_id(client, project, named), set()
        for original in client.archive.originals(document):
            name = safe_path(original.name)
            name = f"{original.sha256[:8]}/{name}" if name.casefold() in taken else name
            taken.add(name.casefold())
            if out:
                client.archive.save_original(document, original.sha256, out / name)
            print(f"{original.sha256}  {name}")


def verify(project: str | None, copies: Sequence[Path]) -> None:
    if copies and not project:
        raise InvalidInput("--mend needs --project.")
    files = size = faults = 0
    with connect() as client, progress_bar("Verifying") as bar:
        for copy in copies:
            client.archive.mend(project or "", copy)
        for stretch in client.archive.verify(project):
            files, size, faults = files + stretch.files, size + stretch.bytes, faults + len(stretch.faults)
            for fault in stretch.faults:
                print_row(fault.fault, fault.sha256, fault.project, fault.document_id, fault.name)
            bar.show("Verifying", int(stretch.next[:4], 16) / 2**16 if stretch.next else 1)
    if faults:
        raise Conflict(f"{faults} of {files:,} originals are missing or changed. Send good copies with --mend.")
    say(f"All {files:,} originals, {size / 1e6:,.1f} MB, have their SHA-256.")
