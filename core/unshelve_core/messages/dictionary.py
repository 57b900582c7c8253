"""The lexicon service's messages about a project's dictionary, under `/v1/dictionaries/{id}`.

Requests carry the project's orthography. A dictionary that was indexed under another one indexes itself again.
"""

from typing import Annotated, Generic, Literal, NamedTuple, TypeVar

from pydantic import Field, StringConstraints

from unshelve_core.messages import StoreId, Strict
from unshelve_core.messages.entries import Entry, LanguageTag
from unshelve_core.messages.orthography import Orthography
from unshelve_core.page import Box, Frozen, Turn

T = TypeVar("T")
LONGEST_HEADWORD = 500
MOST_REPORTED = 10_000

ExportFormat = Literal["csv", "tsv", "xlsx", "lift", "toolbox", "tei", "cldf", "hunspell", "words", "jsonl"]
ImportFormat = Literal[ExportFormat, "panlex"]
Mode = Literal["exact", "prefix", "blind", "fuzzy", "gloss"]
Query = Annotated[str, StringConstraints(min_length=1, max_length=LONGEST_HEADWORD)]


class Written(Frozen, Generic[T]):
    """A request, with the orthography to apply."""

    orthography: Orthography
    request: T


def file_key(file_id: str) -> str:
    """Where the store keeps a file on its way to or from the lexicon service. Whoever reads it last deletes it."""
    return f"lexicon-files/{file_id}"


class StoredFile(Frozen):
    id: StoreId
    name: str


class ImportOptions(Strict):
    format: ImportFormat | None = Field(default=None, description="Unset, the files' names and content tell.")
    columns: str | None = Field(
        default=None, max_length=2000, description="What a table's columns hold.", examples=["gloss:en,headword"]
    )
    header: bool | None = Field(default=None, description="Whether a table has one. Unset, familiar names tell.")
    language: LanguageTag | None = Field(default=None, description="PanLex: the headwords', as `wol` or `wol-000`.")
    gloss_language: LanguageTag | None = Field(default=None, description="Of the glosses that name none.")
    encoding: str | None = Field(default=None, max_length=40, description="Of a text file that is not UTF-8.")


class ImportFiles(Frozen):
    """`POST …/import` answers with an `ImportReport`. A file that cannot be read to its end adds nothing."""

    files: list[StoredFile] = Field(min_length=1)
    options: ImportOptions


class Rejected(Frozen):
    where: str = Field(examples=["words.csv, line 12"])
    text: str = Field(description="The start of the record.")
    reason: str


class ImportReport(Frozen):
    format: str
    records: int = Field(description="Each was added, was there already, or was rejected.")
    added: int
    already_there: int
    rejected_count: int
    rejected: list[Rejected] = Field(description=f"The first {MOST_REPORTED:,}.")
    removed: int = Field(description="Unedited entries that an earlier reading of the same document gave.")
    notes: list[str] = Field(description="How the file was understood, and which of its fields were not kept.")
    entries: int = Field(description="In the dictionary now.")


class ExportEntries(Strict):
    """`POST …/export` answers with a `StoredFile`. Other services read a dictionary as `jsonl`, an `Entry` a line."""

    format: ExportFormat
    language: LanguageTag = Field(default="und", description="Of the headwords, for LIFT, TEI and CLDF.")


class ListEntries(Frozen):
    """`POST …/list` answers with the entries that follow `after` in the orthography's order."""

    after: tuple[str, int] | None = Field(description="The headword and id of the last entry that was seen.")
    limit: int


class DictionarySummary(Frozen):
    entries: int
    sources: dict[str, int] = Field(description="The number of entries by their file's name or their document's id.")


class Origin(Frozen):
    """`POST …/remove` removes all entries of one of the summary's sources, and answers with their number."""

    name: str


class LookUpOptions(Strict):
    mode: Mode = "exact"
    limit: int = Field(default=10, ge=1, le=1000, description="Matches for each word, at most.")
    distance: float = Field(default=2, gt=0, le=3, description="`fuzzy`: the highest cost. A plain edit costs 1.")
    language: LanguageTag | None = Field(default=None, description="`gloss`: only glosses in this language.")


class Misreading(NamedTuple):
    truth: str
    output: str
    share: float
    """How often `truth` is read so, from 0 to 1."""


class LookUpWords(Frozen):
    """`POST …/look-up` answers with one `Found` for each word."""

    words: list[str]
    options: LookUpOptions
    misreadings: list[Misreading] = Field(default=[], description="The project's OCR errors, which cost less.")


class BookLine(Frozen):
    document_id: str
    page: int
    line: str = Field(description="The id of the line.")
    text: str


class Usage(Frozen):
    frequency: int = Field(description="How often the form stands in the project's books.")
    is_at_least: bool = Field(description="Counting stopped early, as it does at 10,000.")
    lines: list[BookLine]


class Match(Frozen):
    entry: Entry
    form: str = Field(description="The headword or variant that matched.")
    cost: float = Field(default=0, description="`fuzzy`: the weighted edit distance. `gloss`: 1 for a part of one.")
    usage: Usage | None = Field(default=None, description="If it was asked for, and the form is no affix.")


class Found(Frozen):
    word: str
    matches: list[Match]


class PrintedLine(Frozen):
    id: str
    text: str
    box: Box


class PrintedPage(Frozen):
    id: str
    number: int
    turn: Turn
    lines: list[PrintedLine]


class EntryExample(Strict):
    """One entry as it is printed, and its parts."""

    text: str = Field(max_length=2000, examples=["anagba n [HHH] anklet; bracelet."])
    headword: Query
    gloss: Query
    part_of_speech: str = ""
    pronunciation: str = ""


class ExtractOptions(Strict):
    pattern: str | None = Field(default=None, max_length=200, examples=["{headword} {pos} [{pronunciation}] {gloss}."])
    examples: list[EntryExample] = Field(default=[], max_length=50, description="In place of a pattern.")
    parts_of_speech: list[Query] = Field(default=[], max_length=500, description="The book tells the others.")
    gloss_language: LanguageTag = "und"
    preview: bool = Field(default=False, description="Return the entries, and add none.")


class ExtractEntries(Frozen):
    """`POST …/extract` answers with an `Extraction`."""

    document_id: str
    name: str
    pages: list[PrintedPage]
    options: ExtractOptions


class Extraction(ImportReport):
    preview: list[Entry] = Field(default=[], description="If it was asked for.")
