"""Look-up, spelling and orthography. Entries and reports are the messages in `unshelve_core.messages`."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from unshelve.schemas import Reply, Request
from unshelve_core.messages.dictionary import ExtractOptions, LookUpOptions, Query

MOST_WORDS_A_LOOK_UP = 10_000
MOST_MATCHES, MOST_MATCHES_WITH_EXAMPLES = 100_000, 5000
MOST_LINES_TO_STANDARDIZE = 10_000


class LookUpSettings(LookUpOptions):
    examples: int | None = Field(
        default=None, ge=0, le=100, description="If set, a match has its frequency in the books, and so many lines."
    )


class LookUpQuery(LookUpSettings):
    word: Query


class LookUpBatch(LookUpSettings):
    words: list[Query] = Field(max_length=MOST_WORDS_A_LOOK_UP)


class ExtractRequest(ExtractOptions):
    document_id: str = Field(max_length=64, pattern=r"^\w+$")
    first_page: int = Field(default=1, ge=1)
    last_page: int | None = Field(default=None, ge=1)


class Removed(Reply):
    removed: int


class Standardizer(Reply):
    """What turns a project's old spelling into the standard one."""

    id: str
    kind: Literal["rules", "learned"]
    size: int = Field(description="The number of rules, or of remembered words.")


class StandardizeRequest(Request):
    lines: list[Annotated[str, StringConstraints(max_length=100_000)]] = Field(max_length=MOST_LINES_TO_STANDARDIZE)
