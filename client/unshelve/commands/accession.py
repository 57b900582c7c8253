"""Sending sources to a project, with their catalogue records."""

import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath

from unshelve.client import Client
from unshelve.commands.earlier import find_earlier
from unshelve.commands.progress import progress_bar, say, say_passed_over
from unshelve.file_names import stem_of
from unshelve.records import read_records
from unshelve.schemas.documents import Description, Document
from unshelve.sources import Source
from unshelve_core.errors import InvalidInput

Descriptions = Mapping[Source, Description]


def match_records(file: Path | None, sources: Sequence[Source]) -> Descriptions:
    """A row names its file by its path below the folder or by its name, with or without the suffix."""
    if file is None:
        return {}
    records = read_records(file)
    rows = {source: name for source in sources if (name := _row_of(source, records.by_file))}
    descriptions = {source: records.by_file[name] for source, name in rows.items()}
    if not rows:
        raise InvalidInput(f"No row of {file} names one of the files, such as {sources[0].name}.")
    _check_rows(file, rows)
    _check_identifiers(file, descriptions)
    if records.unknown_columns:
        say(f"Passed over, as they are no Dublin Core elements: the columns {', '.join(records.unknown_columns)}")
    say_passed_over(list(map(Path, sorted(records.by_file.keys() - set(rows.values())))), f"as only {file} has them")
    if bare := [source.name for source in sources if source not in rows]:
        say(f"{file} has no row for {bare[0]}" + f" and {len(bare) - 1} more" * (len(bare) > 1))
    return descriptions


def _row_of(source: Source, rows: Mapping[str, Description]) -> str | None:
    name = unicodedata.normalize("NFC", source.name)
    forms = (form for each in (name, PurePosixPath(name).name) for form in (each, stem_of(each)))
    return next((form for form in forms if form in rows), None)


def _check_rows(file: Path, rows: Mapping[Source, str]) -> None:
    named: dict[str, Source] = {}
    for source, row in rows.items():
        if (first := named.setdefault(row, source)) is not source:
            raise InvalidInput(f"The row {row} of {file} fits both {first.name} and {source.name}. Write it in full.")


def _check_identifiers(file: Path, descriptions: Descriptions) -> None:
    holders: dict[str, Source] = {}
    for source, description in descriptions.items():
        if description.identifier and (first := holders.setdefault(description.identifier, source)) is not source:
            raise InvalidInput(f"{file} gives {first.name} and {source.name} one identifier, {description.identifier}.")


def add(client: Client, project: str, sources: Sequence[Source], descriptions: Descriptions) -> list[Document]:
    identifiers = {source: given.identifier for source, given in descriptions.items()}
    earlier = [find_earlier(client, project, source, identifiers.get(source)) for source in sources]
    sent = client.archive.add(project, [source for source, known in zip(sources, earlier, strict=True) if not known])
    documents = []
    with progress_bar("Uploading") as bar:
        for source, known in zip(sources, earlier, strict=True):
            document = known or next(sent)
            given = None if document.problem else descriptions.get(source)
            documents.append(amend(client, document, given) if given else document)
            bar.show("Uploading", len(documents) / len(sources))
            for note in document.notes:
                say(f"Note on {document.name}: {note}")
    return documents


def amend(client: Client, document: Document, given: Description) -> Document:
    """The fields that are not given stay as they are."""
    identifier, fields = given.identifier or document.identifier, document.dublin_core | given.dublin_core
    if (identifier, fields) == (document.identifier, document.dublin_core):
        return document
    return client.archive.describe(document.id, Description(identifier=identifier, dublin_core=fields))
