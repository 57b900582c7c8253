"""Calls to the lexicon service about a project's dictionary, and the files that pass to and from it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar
from urllib.parse import quote

from fastapi import UploadFile
from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from unshelve.connection import path
from unshelve_core.messages.dictionary import ExportEntries, StoredFile, Written, file_key
from unshelve_core.store import new_id
from unshelve_core.text import split_lines
from unshelve_gateway.documents.routes import as_upload
from unshelve_gateway.projects.tables import ProjectRow
from unshelve_gateway.services import LEXICON
from unshelve_gateway.settings import store

T = TypeVar("T")
_Written = Written[Any]


def address(project: ProjectRow, *parts: str | int) -> str:
    """A dictionary has its project's id."""
    return path("dictionaries", project.id, *parts)


def written(project: ProjectRow, request: BaseModel) -> BaseModel:
    return _Written(orthography=project.orthography, request=request)


def call(project: ProjectRow, reply: type[T], request: BaseModel, *parts: str | int, method: str = "POST") -> T:
    return LEXICON.call(method, address(project, *parts), reply, written(project, request))


def snapshot(project: ProjectRow, request: ExportEntries) -> StoredFile:
    """The dictionary as it is now, in the store under `file_key`. Whoever reads it last deletes it."""
    return call(project, StoredFile, request, "export")


def headwords(project: ProjectRow) -> list[str]:
    key = file_key(snapshot(project, ExportEntries(format="words")).id)
    try:
        return split_lines(store().get(key).decode())
    finally:
        store().delete(key)


@contextmanager
def stored(files: Sequence[UploadFile]) -> Iterator[list[StoredFile]]:
    """Uploads, in the store for as long as the service reads them."""
    kept = [StoredFile(id=new_id(), name=as_upload(file).name) for file in files]
    try:
        for file, upload in zip(kept, files, strict=True):
            store().put(file_key(file.id), upload.file)
        yield kept
    finally:
        for file in kept:
            store().delete(file_key(file.id))


def download(project: ProjectRow, file: StoredFile) -> StreamingResponse:
    """The file leaves the store at once, so a download that breaks off leaves nothing behind."""
    content = store().path(file_key(file.id)).open("rb")
    store().delete(file_key(file.id))

    def chunks() -> Iterator[bytes]:
        with content:
            yield from iter(lambda: content.read(2**20), b"")

    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(project.name + file.name, safe='')}"}
    return StreamingResponse(chunks(), headers=headers, media_type="application/octet-stream")
