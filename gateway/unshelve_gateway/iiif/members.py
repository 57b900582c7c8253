"""One document for each manifest, with a row for each image that is still to be fetched."""

import hashlib
from collections.abc import Iterator, Sequence
from io import BytesIO

from sqlmodel import Session, col, insert, select

from unshelve.schemas.documents import Description
from unshelve_core.errors import Problem
from unshelve_gateway.documents.descriptions import describe
from unshelve_gateway.documents.drafts import Draft, add_document, add_originals
from unshelve_gateway.documents.intake import naming
from unshelve_gateway.documents.originals import Stored, clean_name, keep
from unshelve_gateway.documents.tables import DocumentRow
from unshelve_gateway.iiif.paintings import Painting
from unshelve_gateway.iiif.sources import Manifest, Member
from unshelve_gateway.iiif.tables import CanvasRow, ManifestRow

_LONGEST_IDENTIFIER = 500


def add_manifest(db: Session, project_id: str, url: str, manifest: Manifest) -> DocumentRow:
    """One that has been imported with the same images gives the document that it gave then."""
    mark = _fingerprint(url, manifest.paintings)
    if document := _find(db, project_id, mark):
        return document
    original, name = keep("manifest.json", BytesIO(manifest.content)), manifest.label or url
    description = Description(identifier=_free_identifier(db, project_id, manifest), dublin_core=manifest.dublin_core)
    if document := _find(db, project_id, _fingerprint(url)):
        _mend(db, document, name, original, description)
    else:
        document = add_document(db, project_id, Draft(name, [original], description=description))
    db.merge(ManifestRow(document_id=document.id, url=url, fingerprint=mark, direction=manifest.direction))
    db.flush()
    db.connection().execute(insert(CanvasRow), list(_canvases(document, manifest)))
    return document


def add_failure(db: Session, project_id: str, member: Member, problem: Problem) -> DocumentRow:
    """A member that cannot be imported is a document too, with its problem and no pages, until it can."""
    mark = _fingerprint(member.url)
    document = _find(db, project_id, mark) or add_document(db, project_id, Draft(member.label or member.url, []))
    document.problem = naming(problem, document.name)
    db.merge(ManifestRow(document_id=document.id, url=member.url, fingerprint=mark))
    return document


def _fingerprint(url: str, paintings: Sequence[Painting] = ()) -> str:
    return hashlib.sha256(repr([url, *(painting.picture for painting in paintings)]).encode()).hexdigest()


def _find(db: Session, project_id: str, mark: str) -> DocumentRow | None:
    imported = select(ManifestRow.document_id).where(ManifestRow.fingerprint == mark)
    documents = db.exec(select(DocumentRow).where(col(DocumentRow.id).in_(imported)))
    return next((document for document in documents if document.project_id == project_id), None)


def _free_identifier(db: Session, project_id: str, manifest: Manifest) -> str | None:
    if not manifest.id or len(manifest.id) > _LONGEST_IDENTIFIER:
        return None
    taken = db.exec(select(DocumentRow.id).filter_by(project_id=project_id, identifier=manifest.id)).first()
    return None if taken else manifest.id


def _mend(db: Session, document: DocumentRow, name: str, original: Stored, description: Description) -> None:
    document.name, document.problem = clean_name(name), None
    document.sha256, document.size = original.sha256, original.size
    describe(db, document, description)
    add_originals(db, document.project_id, document.id, [original])


def _canvases(document: DocumentRow, manifest: Manifest) -> Iterator[dict[str, object]]:
    for number, painting in enumerate(manifest.paintings, 1):
        yield {"document_id": document.id, "number": number, "painting": painting}
