"""The routes of a dictionary's entries. Each may be repeated without adding anything twice."""

from typing import Annotated

from fastapi import APIRouter, File, Form, Path, Query, UploadFile
from fastapi.responses import StreamingResponse

from unshelve.schemas.lexicon import ExtractRequest, Removed
from unshelve.schemas.listing import Listing
from unshelve_core.errors import Conflict
from unshelve_core.messages.dictionary import (
    DictionarySummary,
    ExportEntries,
    ExportFormat,
    ExtractEntries,
    Extraction,
    ExtractOptions,
    ImportFiles,
    ImportFormat,
    ImportOptions,
    ImportReport,
    ListEntries,
    Origin,
    PrintedLine,
    PrintedPage,
)
from unshelve_core.messages.entries import UNDETERMINED, Entry, LanguageTag
from unshelve_gateway.dependencies import LARGEST_INTEGER, Db, TheProject
from unshelve_gateway.dictionary.calls import address, call, download, snapshot, stored
from unshelve_gateway.documents.layers import page_texts
from unshelve_gateway.documents.tables import find_documents
from unshelve_gateway.paging import Paging, read_cursor, write_cursor
from unshelve_gateway.services import LEXICON

router = APIRouter(prefix="/projects/{project}/lexicon", tags=["lexicon"])
_EntryId = Annotated[int, Path(ge=1, le=LARGEST_INTEGER)]


@router.get("")
def get_lexicon(project: TheProject) -> DictionarySummary:
    return LEXICON.call("GET", address(project), DictionarySummary)


@router.post("/import")
def import_lexicon(
    project: TheProject,
    files: Annotated[list[UploadFile], File(description="One file; or those of CLDF, Hunspell or PanLex; or a ZIP.")],
    format: Annotated[ImportFormat | None, Form(description="Unset, the files' names and content tell.")] = None,
    columns: Annotated[str | None, Form(max_length=2000, description="Of a table: `gloss:en,headword`.")] = None,
    header: Annotated[bool | None, Form(description="Whether a table has one. Unset, its names tell.")] = None,
    language: Annotated[LanguageTag | None, Form(description="PanLex: the headwords', as `wol`.")] = None,
    gloss_language: Annotated[LanguageTag | None, Form(description="Of the glosses that name none.")] = None,
    encoding: Annotated[str | None, Form(max_length=40, description="Of a text file that is not UTF-8.")] = None,
) -> ImportReport:
    """Add a dictionary's entries. The report names each record that was not taken. A broken file adds nothing."""
    options = ImportOptions(
        format=format,
        columns=columns,
        header=header,
        language=language,
        gloss_language=gloss_language,
        encoding=encoding,
    )
    with stored(files) as kept:
        return call(project, ImportReport, ImportFiles(files=kept, options=options), "import")


@router.get("/export/{format}", response_class=StreamingResponse)
def export_lexicon(
    project: TheProject, format: ExportFormat, language: LanguageTag = UNDETERMINED
) -> StreamingResponse:
    """All entries, in the orthography's order. CLDF and Hunspell come as a ZIP. `language` is the headwords'."""
    return download(project, snapshot(project, ExportEntries(format=format, language=language)))


@router.post("/extract")
def extract_entries(db: Db, project: TheProject, request: ExtractRequest) -> Extraction:
    """Read a digitized dictionary's entries. Doing so again replaces those of its entries that nobody has edited."""
    (document,) = find_documents(db, project.id, [request.document_id])
    numbers, pages, unread = range(request.first_page, (request.last_page or document.pages) + 1), [], []
    for page in (page for page in page_texts(db, document) if page.number in numbers):
        if page.layout is None:
            unread.append(str(page.number))
            continue
        both = zip(page.layout.lines, page.lines, strict=True)
        lines = [PrintedLine(id=line.id, text=text.text, box=line.box) for line, text in both if text.text.strip()]
        pages.append(PrintedPage(id=str(page.id), number=page.number, turn=page.layout.turn, lines=lines))
    if not any(page.lines for page in pages):
        raise Conflict(f"None of these pages of {document.name} has text. Digitize it first.")
    options = ExtractOptions(**{name: getattr(request, name) for name in ExtractOptions.model_fields})
    asked = ExtractEntries(document_id=document.id, name=document.name, pages=pages, options=options)
    extraction = call(project, Extraction, asked, "extract")
    extraction.notes.extend([f"These pages have not been read: {', '.join(unread)}."] if unread else [])
    return extraction


@router.get("/entries")
def list_entries(project: TheProject, paging: Paging) -> Listing[Entry]:
    """In the orthography's order."""
    after = read_cursor(paging.cursor, str, int) if paging.cursor else None
    entries = call(project, list[Entry], ListEntries(after=after, limit=paging.limit + 1), "list")
    items = entries[: paging.limit]
    return Listing(items=items, next=write_cursor(items[-1].headword, items[-1].id) if entries != items else None)


@router.post("/entries", status_code=201)
def add_entry(project: TheProject, entry: Entry) -> Entry:
    """Where the same entry is there already, that one comes back."""
    return call(project, Entry, entry, "entries")


@router.delete("/entries")
def remove_source(project: TheProject, source: Annotated[str, Query(min_length=1, max_length=1000)]) -> Removed:
    """Undo an import: remove all entries that came from a file's name or a document's id, edited ones too."""
    return Removed(removed=LEXICON.call("POST", address(project, "remove"), int, Origin(name=source)))


@router.get("/entries/{entry_id}")
def get_entry(project: TheProject, entry_id: _EntryId) -> Entry:
    return LEXICON.call("GET", address(project, "entries", entry_id), Entry)


@router.put("/entries/{entry_id}")
def edit_entry(project: TheProject, entry_id: _EntryId, entry: Entry) -> Entry:
    """The entry keeps its source. Importing that again does not bring back its old form."""
    return call(project, Entry, entry, "entries", entry_id, method="PUT")


@router.delete("/entries/{entry_id}", status_code=204)
def remove_entry(project: TheProject, entry_id: _EntryId) -> None:
    LEXICON.send("DELETE", address(project, "entries", entry_id))
