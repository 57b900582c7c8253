"""Taking files in: keep the original, count its pages, and read the transcription that came with it."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import BinaryIO

from sqlmodel import Session

from unshelve_core.errors import InvalidInput, Problem, TooLarge, Unavailable, UnshelveError
from unshelve_core.messages.ocr import ScanInfo
from unshelve_core.text import nfc
from unshelve_gateway.documents.tables import DocumentRow, HumanLineRow, PageRow
from unshelve_gateway.formats.transcriptions import Transcription, read_transcription
from unshelve_gateway.projects.alphabet import grown
from unshelve_gateway.projects.tables import ProjectRow
from unshelve_gateway.services import OCR
from unshelve_gateway.settings import settings, store

_MOST_TEXT_BYTES = 64 * 2**20


@dataclass(frozen=True)
class Upload:
    """A file as it arrived."""

    given_name: str | None
    file: BinaryIO

    @property
    def name(self) -> str:
        return nfc(re.sub(r"[\x00-\x1f\x7f]", " ", self.given_name or "unnamed"))[-1000:]

    def small_content(self) -> bytes:
        """For a text file, which is read whole."""
        content = self.file.read(_MOST_TEXT_BYTES + 1)
        if len(content) > _MOST_TEXT_BYTES:
            raise TooLarge(f"{self.name} is larger than the limit of {_MOST_TEXT_BYTES // 2**20} MiB for a text file.")
        return content


@dataclass(frozen=True)
class _Taken:
    document: DocumentRow
    transcribed: list[Transcription] = field(default_factory=list)
    """One for each of the first pages."""


def take_in(db: Session, project: ProjectRow, scans: Sequence[Upload], texts: Sequence[Upload]) -> list[DocumentRow]:
    """One document for each scan. An unusable one is kept too, with its problem and no pages."""
    if texts and len(texts) != len(scans):
        raise InvalidInput(f"There are {len(scans)} files and {len(texts)} transcriptions. Send one each, or none.")
    with ThreadPoolExecutor(settings().cores) as threads:
        taken = list(threads.map(partial(_take, project.id), scans, texts or [None] * len(scans)))
    _save(db, taken)
    if texts:
        db.refresh(project, with_for_update=True)
        project.alphabet = grown(
            project.alphabet, (" ".join(page.lines) for each in taken for page in each.transcribed)
        )
    return [each.document for each in taken]


def naming(problem: Problem, name: str, page: int | None = None) -> Problem:
    """The problem, with a detail that names the file, and the page where one is given."""
    if name in problem.detail and (page is None or f"page {page}" in problem.detail.lower()):
        return problem
    return problem.model_copy(update={"detail": f"{name}{f', page {page}' if page else ''}: {problem.detail}"})


def _take(project_id: str, scan: Upload, text: Upload | None) -> _Taken:
    document = _keep_original(project_id, scan)
    try:
        info = OCR.call("POST", "/v1/scans/inspect", ScanInfo, document.scan)
        transcribed = read_transcription(text.small_content(), text.name, info.sizes) if text else []
    except Unavailable:
        raise
    except UnshelveError as error:
        document.problem = naming(error.problem(), document.name)
        return _Taken(document)
    document.pages = info.pages
    return _Taken(document, transcribed)


def _keep_original(project_id: str, scan: Upload) -> DocumentRow:
    digest = hashlib.file_digest(scan.file, "sha256").hexdigest()  # type: ignore[call-overload]
    document = DocumentRow(project_id=project_id, name=scan.name, sha256=digest, size=scan.file.tell())
    if not store().exists(document.scan.key):
        scan.file.seek(0)
        store().put(document.scan.key, scan.file)
    return document


def _save(db: Session, taken: Sequence[_Taken]) -> None:
    pages = [page for each in taken for page in _pages(each)]
    for rows in ([each.document for each in taken], [page for page, _ in pages], [x for _, own in pages for x in own]):
        db.add_all(rows)
        db.flush()  # In this order, for the foreign keys.


def _pages(taken: _Taken) -> Iterator[tuple[PageRow, list[HumanLineRow]]]:
    """Text that comes with its lines is the page's human layer. Other text waits to be aligned."""
    for index in range(taken.document.pages):
        page = PageRow(document_id=taken.document.id, number=index + 1)
        given = taken.transcribed[index] if index < len(taken.transcribed) else Transcription([])
        if given.layout:
            page.layout = given.layout
            texts = zip(given.layout.lines, given.lines, strict=True)
            yield page, [HumanLineRow(page_id=page.id, line_id=line.id, text=text) for line, text in texts if text]
        else:
            page.transcription = given.lines or None
            yield page, []
