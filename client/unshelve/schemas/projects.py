"""Projects, and what they have learned."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from unshelve.schemas import Reply, Request
from unshelve_core.messages.ocr import Reader
from unshelve_core.messages.orthography import Letter

ProjectName = Annotated[str, StringConstraints(max_length=100, pattern=r"^[^./\s\p{Cc}][^/\p{Cc}]*$")]
LanguageName = Annotated[str, StringConstraints(max_length=100, pattern=r"^\w[^\p{Cc}]*$")]


class ProjectSettings(Request):
    """In a `PATCH`, the fields that are left out stay as they are."""

    language: LanguageName | None = Field(default=None, description="The Tesseract model to use.", examples=["Latin"])
    alphabet: list[Letter] = Field(
        default=[], max_length=20_000, description="The orthography's, in sort order.", examples=[["a", "ɛ", "ŋ", "ɔ"]]
    )


class NewProject(ProjectSettings):
    name: ProjectName = Field(description="It holds no slash, and does not start with a dot.", examples=["saami"])


class Project(Reply):
    name: str
    language: str | None
    alphabet: list[str] = Field(description="The letters that were set, followed by those of the transcriptions.")
    pipeline_id: str | None = Field(description="The pipeline that reads the project's pages.")
    created: datetime


class Pipeline(Reply):
    """One way to read pages, as a training job scored it."""

    id: str
    name: str
    job_id: str
    reader: Reader
    cer: float = Field(description="Character errors on that job's held-out lines, in percent.")
    wer: float
    created: datetime


class PipelineChoice(Request):
    pipeline_id: str | None = Field(max_length=64, description="With null, pages are read as before any training.")


class Model(Reply):
    id: str
    kind: Literal["recognizer", "corrector"]
    job_id: str
    created: datetime
