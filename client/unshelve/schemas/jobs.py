"""Jobs: digitizing, importing and training."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from unshelve.choices import Engine, Priority
from unshelve.schemas import Reply, Request
from unshelve.schemas.projects import LanguageName
from unshelve.schemas.webhooks import Url
from unshelve_core.errors import Problem
from unshelve_core.messages.ocr import LeftOut

MOST_DOCUMENTS_A_JOB = 100_000

JobKind = Literal["digitize", "import-iiif", "standardize", "train", "train-corrector", "train-standardizer"]
JobStatus = Literal["queued", "running", "finished", "failed", "cancelled"]
OutcomeStatus = Literal["pending", "text", "blank", "failed", "cancelled"]
PageSelection = Literal["all", "unread", "outdated"]
DocumentIds = Annotated[list[Annotated[str, StringConstraints(max_length=64)]], Field(max_length=MOST_DOCUMENTS_A_JOB)]
Minutes = Annotated[float, Field(gt=0, le=24 * 60, description="The time limit of the whole job.")]


class ReadingOptions(Request):
    language: LanguageName | None = Field(default=None, description="Unset, the project's.")
    engine: Engine | None = Field(default=None, description="Unset, the project's pipeline if it has one.")
    priority: Priority = Field(default=Priority.NORMAL, description="Waiting pages of a higher priority go first.")


class DigitizeRequest(ReadingOptions):
    documents: DocumentIds | None = Field(default=None, min_length=1, description="Unset, all of the project's.")
    pages: PageSelection = Field(
        default="all", description="`outdated` pages were not last read by the models that would read them now."
    )
    new_lines: bool = Field(default=False, description="Find lines afresh where nobody corrected or imported any.")
    resumes: Annotated[str, StringConstraints(max_length=64, pattern=r"^\w*$")] | None = Field(
        default=None, description="An earlier job, which is cancelled. What it has read alike is not read again."
    )


class ImportRequest(ReadingOptions):
    url: Url = Field(description="Of a IIIF Presentation 2 or 3 manifest or collection.")


class TrainRequest(Request):
    documents: DocumentIds = Field(min_length=1, description="Documents with transcriptions or corrected lines.")
    unlabeled: DocumentIds = Field(default=[], description="More of the same book, with no transcription.")
    language: LanguageName | None = Field(default=None, description="The Tesseract model to compare with.")
    minutes: Minutes = 10
    priority: Priority = Field(default=Priority.NORMAL, description="Waiting trainings of a higher priority go first.")


class StageScore(Reply):
    name: str
    cer: float = Field(description="Character errors on the held-out lines, in percent.")
    wer: float = Field(description="Word errors on the held-out lines, in percent.")


class TrainingReport(Reply):
    stages: list[StageScore]
    kept: str = Field(description="The name of the stage that is now in use.")
    training_lines: int
    held_out_lines: int
    left_out: list[LeftOut]


class Job(Reply):
    id: str
    kind: JobKind
    status: JobStatus = Field(description="A job is `finished` once every page has an outcome, good or bad.")
    priority: Priority
    stage: str
    progress: float = Field(description="From 0 to 1.")
    pages: int = Field(description="The number of outcomes: one for each page, and one for each unreadable file.")
    pages_done: int
    pages_failed: int
    notes: list[str] = Field(description="Warnings, and the reason for each step that was skipped.")
    report: TrainingReport | None
    problem: Problem | None = Field(description="Why the job as a whole failed.")
    created: datetime
    ended: datetime | None


class Outcome(Reply):
    position: int = Field(description="The page's place in the job, from 0.")
    document_id: str
    name: str = Field(description="The document's name.")
    page: int | None = Field(description="From 1. Null where the whole file is unreadable.")
    page_id: str | None
    status: OutcomeStatus
    problem: Problem | None
    note: str | None = Field(description="A warning about this page, such as an image of low resolution.")
