"""Search hits, and published documents."""

from datetime import datetime

from pydantic import Field

from unshelve.choices import Layer, Match
from unshelve.schemas import Reply, Request
from unshelve.schemas.listing import Listing
from unshelve_core.page import Box


class Hit(Reply):
    """One place on one page. Its snippet is `before`, `match` and `after`, all of them plain text."""

    document_id: str
    document_name: str
    identifier: str | None = Field(description="The archive's own, of the document.")
    page: int
    page_id: str
    page_label: str | None
    line_id: str = Field(description="The line on which the match begins.")
    line: str = Field(description="That line's text.")
    start: int = Field(description="Where the match begins in the page's text without its empty lines, in code points.")
    layer: Layer = Field(description="The layer whose text fits the query.")
    before: str
    match: str = Field(description="As the page spells it, also where its standardized spelling was found.")
    after: str
    boxes: list[Box] = Field(description="One for each line of the match, in the pixels of the original scan.")


class Hits(Listing[Hit]):
    pages_waiting: int = Field(description="Pages that have changed and are not indexed yet, whose hits may be old.")


class PublishRequest(Request):
    layer: Layer = Field(default=Layer.HUMAN, description="The highest layer whose text is shown.")
    match: Match = Field(default=Match.EXACT, description="How the search in a viewer matches.")


class Publication(Reply):
    """The addresses at which a document answers to anyone. They are the same each time that it is published."""

    document_id: str
    layer: Layer
    match: Match
    manifest: str
    text: str
    search: str
    created: datetime
