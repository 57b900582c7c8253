"""The lexicon service's messages about old and standard spelling, under `/v1/standardizers/{id}`."""

from typing import Literal

from pydantic import Field

from unshelve_core.messages import StoreId
from unshelve_core.messages.dictionary import StoredFile
from unshelve_core.messages.postcorrect import Corrector
from unshelve_core.page import Frozen

SpellingPair = tuple[str, str]
"""An old spelling, and its standard one."""


class Standardizer(Frozen):
    """What turns a project's old spelling into the standard one."""

    id: StoreId = Field(description="The folder `standardizers/ID/` in the store.")
    kind: Literal["rules", "learned"]
    size: int = Field(description="The number of rules, or of remembered words.")
    corrector: Corrector | None = Field(default=None, description="`learned`: for words that are not remembered.")


class ReadPairs(Frozen):
    """`POST /v1/pairs/read` answers with `ReadTable`: two columns of a table of rules or examples."""

    file: StoredFile
    columns: tuple[str, str] | None = Field(description="Their names in the header, or their numbers from 1.")


class PairTable(Frozen):
    pairs: list[SpellingPair]
    notes: list[str]


class Pairs(Frozen):
    """The body of `PUT …/rules`, which compiles rules. The reply is a `Standardizer`."""

    pairs: list[SpellingPair]


class Lines(Frozen):
    """`POST …/convert` applies rules, and answers with one line for each line."""

    lines: list[str]
