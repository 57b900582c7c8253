"""The routes of dictionaries. A change is one transaction, and may be repeated."""

from collections.abc import Iterator
from contextlib import contextmanager

from fastapi import APIRouter, Response
from pydantic_core import to_json

from unshelve_core.errors import UnreadableFile
from unshelve_core.messages import StoreId
from unshelve_core.messages.dictionary import (
    DictionarySummary,
    ExportEntries,
    ExtractEntries,
    Extraction,
    Found,
    ImportFiles,
    ImportReport,
    ListEntries,
    LookUpWords,
    Origin,
    StoredFile,
    Written,
)
from unshelve_core.messages.entries import Entry
from unshelve_core.messages.orthography import Orthography
from unshelve_core.store import Store
from unshelve_lexicon.dictionary import changes
from unshelve_lexicon.dictionary.look_up import LookUp
from unshelve_lexicon.dictionary.shelf import Shelf
from unshelve_lexicon.dictionary.tables import Tables
from unshelve_lexicon.dictionary.terms import forms
from unshelve_lexicon.formats.choice import FORMATS, opened
from unshelve_lexicon.handover import hand_over, received
from unshelve_lexicon.scanned.extraction import extract


def dictionary_routes(store: Store, shelf: Shelf) -> APIRouter:
    router = APIRouter(prefix="/dictionaries/{dictionary_id}", tags=["dictionaries"])

    @contextmanager
    def changing(dictionary_id: str, orthography: Orthography | None = None) -> Iterator[Tables]:
        with shelf[dictionary_id].tables(orthography) as tables, tables.transaction():
            yield tables

    @router.post("/look-up", response_model=list[Found])
    def look_up(dictionary_id: StoreId, body: Written[LookUpWords]) -> Response:
        dictionary = shelf[dictionary_id]
        with dictionary.tables(body.orthography) as tables:
            found = list(map(LookUp(dictionary, tables, body.request).find, body.request.words))
        return Response(to_json(found), media_type="application/json")  # FastAPI would change threads to write it.

    @router.get("")
    def summary(dictionary_id: StoreId) -> DictionarySummary:
        with shelf[dictionary_id].tables() as tables:
            origins = tables.origins()
        return DictionarySummary(entries=sum(origins.values()), sources=origins)

    @router.post("/list")
    def list_entries(dictionary_id: StoreId, body: Written[ListEntries]) -> list[Entry]:
        with shelf[dictionary_id].tables(body.orthography) as tables:
            return list(tables.in_order(body.request.after, body.request.limit))

    @router.post("/import")
    def import_files(dictionary_id: StoreId, body: Written[ImportFiles]) -> ImportReport:
        files = [received(store, file) for file in body.request.files]
        with (
            opened(files, body.request.options) as (name, reading),
            changing(dictionary_id, body.orthography) as tables,
        ):
            taking = changes.Import(tables, files[0].name if len(files) == 1 else reading.file.name)
            taking.take(FORMATS[name].read(reading))
            report = taking.report(name, reading.all_notes())
        if not report.records:
            raise UnreadableFile(
                " ".join([f"{reading.file.name} was read as {name}, and holds no entry.", *report.notes])
            )
        shelf[dictionary_id].gained()
        return report

    @router.post("/extract")
    def extract_entries(dictionary_id: StoreId, body: Written[ExtractEntries]) -> Extraction:
        with changing(dictionary_id, body.orthography) as tables:
            extraction = extract(tables, body.request)
        shelf[dictionary_id].gained()
        return extraction

    @router.post("/export")
    def export(dictionary_id: StoreId, body: Written[ExportEntries]) -> StoredFile:
        _, write, suffix = FORMATS[body.request.format]
        assert write is not None
        with shelf[dictionary_id].tables(body.orthography) as tables, tables.snapshot():
            return hand_over(store, suffix, lambda path: write(tables.in_order, path, body.request.language))

    @router.post("/entries")
    def add_entry(dictionary_id: StoreId, body: Written[Entry]) -> Entry:
        with changing(dictionary_id, body.orthography) as tables:
            entry = changes.add(tables, body.request)
        shelf[dictionary_id].gained(map(tables.writing.key, forms(entry)))
        return entry

    @router.get("/entries/{entry_id}")
    def get_entry(dictionary_id: StoreId, entry_id: int) -> Entry:
        with shelf[dictionary_id].tables() as tables:
            return tables.get(entry_id)

    @router.put("/entries/{entry_id}")
    def edit_entry(dictionary_id: StoreId, entry_id: int, body: Written[Entry]) -> Entry:
        with changing(dictionary_id, body.orthography) as tables:
            entry = changes.edit(tables, entry_id, body.request)
        shelf[dictionary_id].gained(map(tables.writing.key, forms(entry)))
        return entry

    @router.delete("/entries/{entry_id}", status_code=204)
    def remove_entry(dictionary_id: StoreId, entry_id: int) -> None:
        with changing(dictionary_id) as tables:
            tables.remove(tables.get(entry_id))

    @router.post("/remove")
    def remove_origin(dictionary_id: StoreId, body: Origin) -> int:
        with changing(dictionary_id) as tables:
            count = changes.remove_origin(tables, body.name)
        shelf[dictionary_id].gained()
        return count

    return router
