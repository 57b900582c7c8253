"""The lexicon service's messages about n-gram models, under `/v1/language-models/{id}`."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from unshelve_core.messages import StoreId, Strict
from unshelve_core.messages.orthography import Orthography
from unshelve_core.page import Frozen

MOST_CHARACTERS = 1_000_000
ModelFormat = Literal["arpa", "fst", "keyman"]
Unit = Literal["words", "characters"]
Initial = Annotated[str, StringConstraints(max_length=8)]
Mutations = Annotated[dict[str, Annotated[dict[Initial, Initial], Field(max_length=200)]], Field(max_length=16)]
"""For each kind of mutation, what becomes of each initial."""


class ModelSettings(Strict):
    order: int = Field(default=3, ge=1, le=5, description="Of the word n-grams.")
    mutations: Literal["irish", "manx", "scottish-gaelic", "welsh", "breton"] | Mutations = Field(
        default={}, examples=[{"lenition": {"b": "bh"}, "eclipsis": {"b": "mb"}}]
    )


class TrainModel(Frozen):
    """The body of `PUT …`. The reply is a `LanguageModel`."""

    texts: list[str] = Field(description="Paragraphs or sentences.")
    dictionary: StoreId = Field(description="Its headwords and variants are words too, and its examples are text.")
    orthography: Orthography
    settings: ModelSettings


class LanguageModel(Frozen):
    id: StoreId = Field(description="The folder `language-models/ID/` in the store.")
    settings: ModelSettings
    tokens: int = Field(description="The words of running text that it learned from.")
    words: int = Field(description="The distinct words of the text and the dictionary.")
    mutation_weight: float = Field(description="The mutation factor's share, as held-out sentences chose it.")
    documents: list[str] = Field(default=[], description="The ids of the documents that it learned from.")


class Text(Strict):
    """`POST …/score` answers with a `Score`, and `POST …/check` with a list of `Misspelling`."""

    text: str = Field(max_length=MOST_CHARACTERS, description="A line feed ends a sentence.")


class Score(Frozen):
    words: int
    unknown_words: int = Field(description="The character model spells them out, and their bits are counted.")
    bits: float = Field(description="Of the words and the ends of sentences.")
    bits_a_word: float


class Misspelling(Frozen):
    start: int = Field(description="In code points of the text as it was sent.")
    end: int
    word: str
    is_known: bool = Field(description="It is a word, but the context asks for another.")
    suggestions: list[str] = Field(description="Best first.")


class Typed(Strict):
    """`POST …/predict` answers with a list of `Prediction`, best first."""

    text: str = Field(max_length=10_000, description="If it ends inside a word, that word is completed.")
    limit: int = Field(default=3, ge=1, le=100)


class Prediction(Frozen):
    word: str
    probability: float = Field(description="Of the word, after the words before it.")


class ExportModel(Frozen):
    """`POST …/export` answers with a `StoredFile`."""

    format: ModelFormat
    unit: Unit
