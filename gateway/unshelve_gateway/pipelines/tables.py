"""The tables of models and pipelines."""

from datetime import datetime

from sqlmodel import Field, SQLModel

from unshelve_core.messages.ocr import Reader
from unshelve_core.messages.postcorrect import Corrector
from unshelve_gateway.database import json_field, now


class ModelRow(SQLModel, table=True):
    """The model itself is the folder `models/ID/` in the store."""

    __tablename__ = "models"

    id: str = Field(primary_key=True)
    project_id: str = Field(foreign_key="projects.id", index=True)
    job_id: str = Field(foreign_key="jobs.id")
    kind: str
    created: datetime = Field(default_factory=now)


class PipelineRow(SQLModel, table=True):
    __tablename__ = "pipelines"

    id: str = Field(primary_key=True)
    project_id: str = Field(foreign_key="projects.id", index=True)
    job_id: str = Field(foreign_key="jobs.id")
    name: str
    reader: Reader = json_field(Reader)
    corrector: Corrector | None = json_field(Corrector, default=None)
    cer: float
    wer: float
    created: datetime = Field(default_factory=now)
