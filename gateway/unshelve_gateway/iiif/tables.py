"""What is kept of an imported manifest."""

from sqlmodel import Field, SQLModel

from unshelve_gateway.database import json_field
from unshelve_gateway.iiif.paintings import Painting


class ManifestRow(SQLModel, table=True):
    __tablename__ = "manifests"

    document_id: str = Field(foreign_key="documents.id", ondelete="CASCADE", primary_key=True)
    url: str
    fingerprint: str = Field(index=True)
    """Of the URL and the images, by which a second import finds the document of the first."""
    direction: str | None = None


class CanvasRow(SQLModel, table=True):
    __tablename__ = "canvases"

    document_id: str = Field(foreign_key="documents.id", ondelete="CASCADE", primary_key=True)
    number: int = Field(primary_key=True)
    painting: Painting = json_field(Painting)
    page_id: str | None = Field(default=None, unique=True)
    """Set once the image has been fetched. It stays when the page is removed, which no later import undoes."""
    scan_id: str | None = None
    """The painting says where this scan lies on the canvas, and nothing about one that replaces it."""
