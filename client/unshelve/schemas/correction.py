"""Correcting OCR text that has no images."""

from typing import Annotated

from pydantic import Field, StringConstraints

from unshelve.schemas import Reply, Request

Lines = Annotated[list[Annotated[str, StringConstraints(max_length=100_000)]], Field(max_length=10_000)]


class CorrectRequest(Request):
    lines: Lines
    second_sources: Lines = Field(default=[], description="None, or one for each line; any may be empty.")
    n_best: int = Field(default=0, ge=0, le=16, description="How many candidates to list for each line, at most.")


class LineEdit(Reply):
    start: int = Field(description="In code points of the NFC form of the line that was sent.")
    end: int
    replacement: str
    confidence: float


class Candidate(Reply):
    text: str
    score: float = Field(description="A log probability, to compare with the line's other candidates.")


class CorrectedLine(Reply):
    text: str
    edits: list[LineEdit]
    n_best: list[Candidate] = Field(description="If asked for: best first, from `text` on.")
