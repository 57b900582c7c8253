"""An entry of the API on each line. It alone keeps the sources."""

from collections.abc import Iterator
from pathlib import Path

from pydantic import ValidationError

from unshelve_core.messages.entries import Entry, Source
from unshelve_core.text import split_lines
from unshelve_lexicon.dictionary.drafts import Draft, draft_of
from unshelve_lexicon.formats.files import Entries, Reading


def read(reading: Reading) -> Iterator[Draft]:
    for number, line in enumerate(split_lines(reading.file.text(reading.options.encoding)), 1):
        try:
            drafts = [draft_of(Entry.model_validate_json(line))] if line.strip() else []
        except ValidationError as error:
            fault = error.errors()[0]
            reason = f"It is no entry: {'.'.join(map(str, fault['loc']))} {fault['msg']}."
            drafts = [Draft(Source(), line, fault=reason)]
        for draft in drafts:
            draft.source = reading.file.source(number) if draft.source == Source() else draft.source
            yield draft


def write(entries: Entries, path: Path, _language: str) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{entry.model_dump_json(exclude_defaults=True)}\n" for entry in entries())
