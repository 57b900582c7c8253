"""Taking files in: keep each original, count its pages, and read the text that came with it."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from typing import BinaryIO

from sqlmodel import Session, col, select

from unshelve.choices import TextRole
from unshelve.schemas.custody import Binding, UploadedAs
from unshelve.schemas.documents import Description
from unshelve_core.errors import InvalidInput, NotFound, Problem, Unavailable, UnreadableFile, UnshelveError
from unshelve_gateway.documents.binding import bind, with_text
from unshelve_gateway.documents.drafts import Draft, add_document, fingerprint, pages_in
from unshelve_gateway.documents.originals import Stored, clean_name, keep, read_small
from unshelve_gateway.documents.tables import IDS_A_QUERY, DocumentRow, held_by
from unshelve_gateway.documents.unzipping import is_zip, unzip
from unshelve_gateway.settings import settings


@dataclass(frozen=True)
class Upload:
    """A file as it arrived."""

    given_name: str | None
    file: BinaryIO

    @property
    def name(self) -> str:
        return clean_name(self.given_name)

    def small_content(self) -> bytes:
        return read_small(self.name, self.file)


def take_in(scans: Sequence[Upload], texts: Sequence[Upload], role: TextRole | None) -> list[Draft]:
    """One draft for each scan or ZIP file. An unusable one is kept too, with its problem and no pages."""
    if texts and len(texts) != len(scans):
        raise InvalidInput(f"There are {len(scans)} files and {len(texts)} transcriptions. Send one each, or none.")
    with ThreadPoolExecutor(2 * settings().cores) as threads:
        return list(threads.map(partial(_take, role), scans, texts or [None] * len(scans)))


def naming(problem: Problem, name: str, page: int | None = None) -> Problem:
    """The problem, with a detail that names the file, and the page where one is given."""
    if name in problem.detail and (page is None or f"page {page}" in problem.detail.lower()):
        return problem
    return problem.model_copy(update={"detail": f"{name}{f', page {page}' if page else ''}: {problem.detail}"})


def _take(role: TextRole | None, scan: Upload, text: Upload | None) -> Draft:
    sent = [keep(upload.name, upload.file) for upload in (scan, text) if upload]
    try:
        draft = _draft(role, *sent)
    except Unavailable:
        raise
    except UnshelveError as error:
        return Draft(scan.name, sent, problem=naming(error.problem(), scan.name))
    return replace(draft, fingerprint=fingerprint(scan.name, [file.sha256 for file in sent], role))


def _draft(role: TextRole | None, scan: Stored, text: Stored | None = None) -> Draft:
    if is_zip(scan):
        bound = bind(scan.name, unzip(scan), role)
        draft = replace(bound, originals=[scan, *bound.originals])
    else:
        draft = Draft(scan.name, [scan], pages_in(scan))
    if text is None:
        return draft
    pages = with_text(draft.pages, text, role or TextRole.GROUND_TRUTH)
    return replace(draft, originals=[*draft.originals, text], pages=pages)


def bind_originals(db: Session, project_id: str, binding: Binding) -> Draft:
    sizes = held_by(db, project_id, [file.sha256 for file in binding.files])
    if missing := [file.name for file in binding.files if file.sha256 not in sizes]:
        raise NotFound(f"The project has no original with the checksum of {missing[0]}. Send it first.")
    files = [Stored(clean_name(file.name), file.sha256, sizes[file.sha256]) for file in binding.files]
    try:
        draft = bind(clean_name(binding.name), files, binding.text_as)
    except UnreadableFile as error:
        return Draft(binding.name, files, problem=error.problem())
    return replace(draft, fingerprint=fingerprint(binding.name, (file.sha256 for file in files), binding.text_as))


def accession(db: Session, project_id: str, draft: Draft, given: Description) -> DocumentRow:
    """Save a draft. What the sender says of it goes before what its METS file says."""
    identifier, notes = given.identifier or draft.description.identifier, draft.notes
    taken = select(DocumentRow.id).where(DocumentRow.project_id == project_id, DocumentRow.identifier == identifier)
    if draft.problem:
        identifier = None  # It stays free for the mended file.
    elif identifier and not given.identifier and db.exec(taken).first():
        identifier, notes = None, [*notes, f"Its METS file's identifier, {identifier}, is another document's."]
    description = Description(identifier=identifier, dublin_core=draft.description.dublin_core | given.dublin_core)
    return add_document(db, project_id, replace(draft, description=description, notes=notes))


def sent_before(db: Session, project_id: str, uploads: Sequence[UploadedAs]) -> Iterator[DocumentRow | None]:
    for start in range(0, len(uploads), IDS_A_QUERY):
        wanted = [fingerprint(each.name, each.checksums, each.text_as) for each in uploads[start : start + IDS_A_QUERY]]
        rows = db.exec(select(DocumentRow).where(col(DocumentRow.fingerprint).in_(wanted)).order_by("created"))
        latest = {row.fingerprint: row for row in rows if row.project_id == project_id}
        yield from map(latest.get, wanted)
