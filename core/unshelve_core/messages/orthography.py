"""A project's orthography, as data. `unshelve_core.text.Writing` applies it."""

from typing import Annotated

from pydantic import Field, StringConstraints

from unshelve_core.messages import Strict

Letter = Annotated[str, StringConstraints(max_length=16, pattern=r"^[^\s\p{Cc}]+$")]
Sign = Annotated[str, StringConstraints(pattern=r"^[^\s\p{Cc}]$")]


class Orthography(Strict):
    """How a language is written. It decides what is compared as equal, and never changes stored text."""

    alphabet: tuple[Letter, ...] = Field(
        default=(),
        max_length=20_000,
        description="The letters in sort order. One may be several characters. Marks that no letter has sort last.",
        examples=[["a", "k", "kw", "t", "tl", "ʼ"]],
    )
    apostrophes: tuple[Sign, ...] = Field(
        default=(),
        max_length=32,
        description="Signs that are letters at the start and end of a word too.",
        examples=[["'", "!"]],
    )
    equivalents: tuple[Annotated[tuple[Letter, ...], Field(min_length=2, max_length=32)], ...] = Field(
        default=(),
        max_length=1000,
        description="Groups of spellings that count as equal.",
        examples=[[["\u0332", "\u0320", "\u0331"]]],
    )
    case_matters: bool = Field(default=False, description="Capitals are letters of their own.")
