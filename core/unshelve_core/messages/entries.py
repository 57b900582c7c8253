"""A dictionary's entries."""

from typing import Annotated

from pydantic import Field, StringConstraints

from unshelve_core.messages import Strict
from unshelve_core.page import Box

UNDETERMINED = "und"
LANGUAGE_TAG = r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}"
LanguageTag = Annotated[str, StringConstraints(pattern=f"^{LANGUAGE_TAG}$")]
"""Such as `en` or `pt-BR`, and `und` where a file does not say."""


class Example(Strict):
    text: str
    translations: dict[LanguageTag, str] = Field(default_factory=dict)


class Sense(Strict):
    glosses: dict[LanguageTag, list[str]] = Field(default_factory=dict, examples=[{"en": ["anklet", "bracelet"]}])
    definitions: dict[LanguageTag, str] = Field(default_factory=dict, description="Longer than glosses.")
    part_of_speech: str = Field(default="", description="Only where it is not the entry's.")
    examples: list[Example] = Field(default_factory=list)


class Place(Strict):
    """The part of an entry that stands in one column of a scanned page."""

    document_id: str
    page_id: str
    page: int = Field(description="The page's number when the entry was read.")
    lines: list[str] = Field(description="The ids of its lines.")
    box: Box


class Source(Strict):
    name: str = Field(default="", description="The file or the document. Empty for an entry that was typed in.")
    line: int | None = Field(default=None, description="Where the record begins in the file.")
    places: list[Place] = Field(default_factory=list)


class Entry(Strict):
    id: int | None = Field(default=None, description="Given by the server, and ignored in a request.")
    headword: str = Field(examples=["anagba"])
    variants: list[str] = Field(default_factory=list, description="Other forms under which it is found.")
    part_of_speech: str = ""
    pronunciation: str = ""
    senses: list[Sense] = Field(default_factory=list)
    source: Source = Source()
