"""The lexicon service's messages about old and standard spelling, under `/v1/standardizers/{id}`.

To learn: put the examples; train a corrector on the `Lesson` (postcorrect); tune with its guesses for held-out words.
To convert: ask which words are new, have the corrector guess at them, and convert with those guesses.
"""

from typing import Literal

from pydantic import Field

from unshelve_core.messages import StoreId
from unshelve_core.messages.dictionary import StoredFile
from unshelve_core.messages.orthography import Orthography
from unshelve_core.messages.postcorrect import Alternative, Corrector, Pair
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
    """`POST /v1/pairs/read` answers with a `PairTable`: two columns of a table of rules or examples."""

    file: StoredFile
    columns: tuple[str, str] | None = Field(description="Their names in the header, or their numbers from 1.")


class PairTable(Frozen):
    pairs: list[SpellingPair]
    notes: list[str]


class Pairs(Frozen):
    """The body of `PUT …/rules`, which answers with `CompiledRules`."""

    pairs: list[SpellingPair] = Field(min_length=1)


class CompiledRules(Frozen):
    standardizer: Standardizer
    notes: list[str]


class Examples(Pairs):
    """The body of `PUT …/learned`, which answers with a `Lesson`. Pairs in the order of a text also teach context."""

    orthography: Orthography
    word_list: list[str] = Field(description="More words in the standard spelling.")


class Lesson(Frozen):
    """What a corrector needs, to learn the spelling of words that are not remembered. All is in small letters."""

    training: list[Pair]
    held_out: list[Pair]
    standard_words: list[str] = Field(description="Of the training pairs and the word list.")


class Words(Frozen):
    """`POST …/{kind}/convert` answers with a word for each word, and `…/learned/new-words` with those to guess at.

    `POST …/learned/tune` takes guesses for the lesson's held-out words, and answers with `Tuned`.
    """

    words: list[str] = Field(default=[], description="As white space parts them, in the order of the text.")
    guesses: dict[str, list[Alternative]] = Field(default_factory=dict)


class Tuned(Frozen):
    remembered: int
    training_words: int
    held_out_words: int
    errors: dict[str, tuple[float, float]] = Field(description="Each stage's held-out CER and WER. The last is all.")
