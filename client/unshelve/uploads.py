"""Sending scans to the gateway, many small files in one request, and nothing that it already has."""

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, TypeVar

from unshelve.connection import Connection, path
from unshelve.schemas.custody import Binding, Checksums, NamedFile, UploadedAs
from unshelve.schemas.documents import Document
from unshelve.sources import Source
from unshelve_core.errors import InvalidInput

T = TypeVar("T")
_FILES_A_REQUEST = 32
_BYTES_A_REQUEST = 32 * 2**20


def printable(name: str) -> str:
    """A file's name as UTF-8 can carry it, whatever bytes the file system holds."""
    return os.fsencode(name).decode(errors="replace")


@contextmanager
def form_files(parts: Iterable[tuple[str, str, Path]]) -> Iterator[list[tuple[str, tuple[str, IO[bytes]]]]]:
    """(field, name, file) as httpx takes them. It sends a file bit by bit."""
    with ExitStack() as opened:
        yield [(field, (printable(name), opened.enter_context(file.open("rb")))) for field, name, file in parts]


def parts_of(sources: Sequence[Source]) -> list[tuple[str, str, Path]]:
    if folder := next((source for source in sources if source.members), None):
        raise InvalidInput(f"{folder.name} is a whole document. Name its images, or a ZIP file of them.")
    parts = [("files", source.name, source.path) for source in sources]
    return parts + [("transcriptions", text.name, text) for source in sources if (text := source.transcription)]


def upload(
    connection: Connection, project: str, sources: Iterable[Source], reuse: bool = False
) -> Iterator[list[Document]]:
    """The documents of each request, in order. Two requests are under way at a time.

    With `reuse`, a source that was sent before, under this name and with these bytes, gives its earlier document.
    """
    batches = _batches(sources, lambda source: source.files, _kind)
    threads = ThreadPoolExecutor(2)
    try:
        yield from threads.map(partial(_send_new if reuse else _send, connection, project), batches)
    finally:
        threads.shutdown(cancel_futures=True)


def _batches(
    items: Iterable[T], files: Callable[[T], Sequence[Path]], kind: Callable[[T], object] = type
) -> Iterator[list[T]]:
    batch: list[T] = []
    size = 0
    for item in items:
        own_size = sum(file.stat().st_size for file in files(item))
        full = len(batch) == _FILES_A_REQUEST or size + own_size > _BYTES_A_REQUEST
        if batch and (full or kind(item) != kind(batch[0])):
            yield batch
            batch, size = [], 0
        batch.append(item)
        size += own_size
    if batch:
        yield batch


def _kind(source: Source) -> object:
    """In one request, either every file has a transcription or none has."""
    return bool(source.members), bool(source.transcription), source.text_as


def checksum(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def recall(connection: Connection, project: str, batch: Sequence[Source]) -> list[Document | None]:
    asked = [
        UploadedAs(name=printable(each.name), checksums=list(map(checksum, each.files)), text_as=each.text_as)
        for each in batch
    ]
    address, body = path("projects", project, "documents", "recall"), [each.model_dump() for each in asked]
    return connection.call("POST", address, list[Document | None], json=body)


def _send_new(connection: Connection, project: str, batch: list[Source]) -> list[Document]:
    known = recall(connection, project, batch)
    new = [source for source, document in zip(batch, known, strict=True) if document is None]
    sent = iter(_send(connection, project, new) if new else ())
    return [document or next(sent) for document in known]


def _send(connection: Connection, project: str, batch: list[Source]) -> list[Document]:
    if batch[0].members:
        return [_send_folder(connection, project, source) for source in batch]
    options = {"text_as": batch[0].text_as.value} if batch[0].text_as else {}
    with form_files(parts_of(batch)) as files:
        return connection.start(path("projects", project, "documents"), list[Document], files=files, data=options)


def _send_folder(connection: Connection, project: str, source: Source) -> Document:
    """An upload that broke off goes on from the files that did not arrive."""
    named = {
        file: NamedFile(name=printable(file.relative_to(source.path).as_posix()), sha256=checksum(file))
        for file in source.members
    }
    address, checksums = path("projects", project, "originals"), [file.sha256 for file in named.values()]
    missing = set(connection.call("POST", f"{address}/missing", list[str], Checksums(checksums=checksums)))
    for batch in _batches((file for file in named if named[file].sha256 in missing), lambda file: [file]):
        with form_files(("files", named[file].name, file) for file in batch) as files:
            connection.call("POST", address, list[str], files=files)
    binding = Binding(name=printable(source.name), files=list(named.values()), text_as=source.text_as)
    return connection.start(path("projects", project, "documents", "bind"), Document, binding)
