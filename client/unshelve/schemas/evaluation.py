"""Comparing a text with its ground truth."""

from pydantic import Field

from unshelve.schemas import Reply, Request

_MOST_CHARACTERS = 500_000


class EvaluationRequest(Request):
    output: str = Field(max_length=_MOST_CHARACTERS, examples=["bana na nko"])
    truth: str = Field(max_length=_MOST_CHARACTERS, pattern=r"\S", examples=["ɓana na ŋkɔ"])
    confusions: int = Field(default=20, ge=0, le=1000, description="How many of the commonest to list.")
    project: str | None = Field(default=None, pattern=r"^[^\x00]*$", description="Its equal spellings are no errors.")


class CommonConfusion(Reply):
    truth: str
    output: str
    count: int


class Evaluation(Reply):
    cer: float = Field(description="Character errors, in percent of the truth's NFC code points.")
    wer: float = Field(description="Word errors, in percent of the truth's words.")
    confusions: list[CommonConfusion]
