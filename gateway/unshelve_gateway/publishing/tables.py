"""The table of published documents."""

from datetime import datetime

from sqlmodel import Field, SQLModel

from unshelve_gateway.database import now


class PublicationRow(SQLModel, table=True):
    __tablename__ = "publications"

    document_id: str = Field(foreign_key="documents.id", ondelete="CASCADE", primary_key=True)
    layer: str
    match: str
    created: datetime = Field(default_factory=now)
