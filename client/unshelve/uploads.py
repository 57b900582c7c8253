"""Sending scans to the gateway, many small files in one request."""

import os
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial

from unshelve.connection import Connection, path
from unshelve.schemas.documents import Document
from unshelve.sources import Source

_FILES_A_REQUEST = 32
_BYTES_A_REQUEST = 32 * 2**20


def printable(name: str) -> str:
    """A file's name as UTF-8 can carry it, whatever bytes the file system holds."""
    return os.fsencode(name).decode(errors="replace")


def upload(connection: Connection, project: str, sources: Iterable[Source]) -> Iterator[list[Document]]:
    """The documents of each request, in order. Two requests are under way at a time."""
    with ThreadPoolExecutor(2) as threads:
        yield from threads.map(partial(_send, connection, project), _batches(sources))


def _batches(sources: Iterable[Source]) -> Iterator[list[Source]]:
    """In one request, either every file has a transcription or none has."""
    batch: list[Source] = []
    size = 0
    for source in sources:
        own_size = source.path.stat().st_size
        full = len(batch) == _FILES_A_REQUEST or size + own_size > _BYTES_A_REQUEST
        if batch and (full or (source.transcription is None) != (batch[0].transcription is None)):
            yield batch
            batch, size = [], 0
        batch.append(source)
        size += own_size
    if batch:
        yield batch


def _send(connection: Connection, project: str, batch: list[Source]) -> list[Document]:
    parts = [("files", source.name, source.path) for source in batch]
    parts += [("transcriptions", text.name, text) for source in batch if (text := source.transcription)]
    with ExitStack() as opened:
        files = [(field, (printable(name), opened.enter_context(file.open("rb")))) for field, name, file in parts]
        return connection.call("POST", path("projects", project, "documents"), list[Document], files=files)
