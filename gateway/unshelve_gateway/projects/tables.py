"""The table of projects."""

from datetime import datetime

from sqlmodel import Field, Session, SQLModel, select

from unshelve_core.errors import NotFound
from unshelve_core.messages.language_models import LanguageModel
from unshelve_core.messages.orthography import Orthography
from unshelve_core.messages.postcorrect import Corrector
from unshelve_core.messages.standardizing import Standardizer
from unshelve_core.store import new_id
from unshelve_core.text import Writing, nfc, writing_of
from unshelve_gateway.database import json_field, now


class ProjectRow(SQLModel, table=True):
    __tablename__ = "projects"

    id: str = Field(default_factory=new_id, primary_key=True)
    name: str = Field(unique=True)
    language: str | None = None
    alphabet: list[str] = json_field(list[str], default_factory=list)
    """The orthography's letters, and all others that the transcriptions hold."""
    orthography: Orthography = json_field(Orthography, default_factory=Orthography)
    pipeline_id: str | None = None
    text_corrector: Corrector | None = json_field(Corrector, default=None)
    """Trained from text pairs alone. It never follows a recognizer, whose errors it has not seen."""
    standardizer: Standardizer | None = json_field(Standardizer, default=None)
    language_model: LanguageModel | None = json_field(LanguageModel, default=None)
    created: datetime = Field(default_factory=now)

    @property
    def writing(self) -> Writing:
        return writing_of(self.orthography)


def find_project(db: Session, name: str) -> ProjectRow:
    project = db.exec(select(ProjectRow).where(ProjectRow.name == nfc(name))).first()
    if project is None:
        raise NotFound(f"There is no project {name}. POST /v1/projects makes one.")
    return project
