"""A document's identifier and Dublin Core fields, and finding it by them."""

from sqlalchemy import ColumnElement
from sqlalchemy.exc import IntegrityError
from sqlmodel import Session, col, delete, or_, select

from unshelve.schemas.documents import Description, DublinCoreElement
from unshelve_core.errors import Conflict
from unshelve_core.text import nfd, tidy
from unshelve_gateway.documents.tables import DocumentRow, FieldValuesRow

_NAME = "name"


def describe(db: Session, document: DocumentRow, description: Description) -> None:
    """Replace the whole description. It raises `Conflict` where another document has the identifier."""
    given = {element: list(filter(None, map(str.strip, values))) for element, values in description.dublin_core.items()}
    document.dublin_core = {element: values for element, values in given.items() if values}
    document.identifier = description.identifier
    try:
        db.flush()
    except IntegrityError as error:
        raise Conflict(f"Another document of the project has the identifier {description.identifier}.") from error
    db.exec(delete(FieldValuesRow).where(col(FieldValuesRow.document_id) == document.id))
    for element, values in _findable(document).items():
        db.add(FieldValuesRow(document_id=document.id, element=element, folded="\n".join(map(_fold, values))))


def _findable(document: DocumentRow) -> dict[str, list[str]]:
    fields: dict[str, list[str]] = {_NAME: [document.name]}
    fields.update(document.dublin_core.items())
    if document.identifier:
        fields["identifier"] = [document.identifier, *fields.get("identifier", [])]
    return fields


def has_value(text: str, element: DublinCoreElement | None = None) -> ColumnElement[bool]:
    """Whether this element of a document holds `text`, in either case. With no element, any, or its name."""
    holds = col(FieldValuesRow.folded).contains(_fold(text), autoescape=True)
    rows = select(FieldValuesRow.document_id).where(
        holds, or_(element is None, col(FieldValuesRow.element) == (element or ""))
    )
    return col(DocumentRow.id).in_(rows)


def _fold(text: str) -> str:
    return tidy(nfd(text).casefold().replace("\0", " "))
