"""Correcting OCR text that has no images."""

from typing import Annotated

from pydantic import Field, StringConstraints

from unshelve.schemas import Reply, Request


class CorrectRequest(Request):
    lines: list[Annotated[str, StringConstraints(max_length=100_000)]] = Field(max_length=10_000)


class LineEdit(Reply):
    start: int = Field(description="In code points of the NFC form of the line that was sent.")
    end: int
    replacement: str
    confidence: float


class CorrectedLine(Reply):
    text: str
    edits: list[LineEdit]
