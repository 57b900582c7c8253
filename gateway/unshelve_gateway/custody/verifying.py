"""Reading originals back from the store, to see that each still has its checksum."""

import hashlib
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Literal

from obstore.exceptions import BaseError
from sqlmodel import Session, col, select

from unshelve.schemas.custody import Fault, Verification
from unshelve_core.errors import NotFound
from unshelve_gateway.documents.originals import Stored
from unshelve_gateway.documents.tables import OriginalRow
from unshelve_gateway.projects.tables import ProjectRow
from unshelve_gateway.settings import settings, store

FaultKind = Literal["missing", "changed", "unreadable"]
_SECONDS_A_STRETCH = 2
_FILES_A_QUERY = 32


def verify(db: Session, project_id: str | None, after: str) -> Verification:
    """The files whose checksums follow `after`, for a few seconds, so that a store of any size can be checked."""
    within = [OriginalRow.project_id == project_id] if project_id else []
    files = select(OriginalRow.sha256, OriginalRow.size).where(*within).distinct().order_by(OriginalRow.sha256)
    end, count, size, faults = time.monotonic() + _SECONDS_A_STRETCH, 0, 0, []
    with ThreadPoolExecutor(settings().cores) as threads:
        while sizes := dict(db.exec(files.where(OriginalRow.sha256 > after).limit(_FILES_A_QUERY)).all()):
            found = {sha256: fault for sha256, fault in zip(sizes, threads.map(_fault, sizes), strict=True) if fault}
            faults += _named(db, found, within)
            count, size, after = count + len(sizes), size + sum(sizes.values()), max(sizes)
            if time.monotonic() > end:
                break
    return Verification(files=count, bytes=size, faults=faults, next=after if sizes else None)


def _fault(sha256: str) -> FaultKind | None:
    digest = hashlib.sha256()
    try:
        for chunk in store().chunks(Stored("", sha256, 0).scan.key):
            digest.update(chunk)
    except NotFound:
        return "missing"
    except (OSError, BaseError):
        return "unreadable"
    return None if digest.hexdigest() == sha256 else "changed"


def _named(db: Session, found: dict[str, FaultKind], within: list[bool]) -> list[Fault]:
    """One for each document that holds the file."""
    rows = select(OriginalRow, ProjectRow.name).join(ProjectRow).where(col(OriginalRow.sha256).in_(found), *within)
    return [
        Fault(name=row.name, sha256=row.sha256, project=project, document_id=row.document_id, fault=found[row.sha256])
        for row, project in (db.exec(rows) if found else ())
    ]
