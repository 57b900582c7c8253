"""`unshelve lexicon import`, `export`, `extract` and `orthography`."""

import json
import re
from pathlib import Path
from typing import Any

from unshelve.commands.entries import entry_line
from unshelve.commands.lookup import document_id
from unshelve.commands.progress import progress_bar, say
from unshelve.commands.server import connect
from unshelve.commands.streams import read_text, write
from unshelve.schemas.lexicon import ExtractRequest
from unshelve_core.errors import InvalidInput
from unshelve_core.messages.dictionary import EntryExample, ExportEntries, ImportOptions, ImportReport
from unshelve_core.messages.entries import UNDETERMINED
from unshelve_core.messages.orthography import Orthography

_BY_SUFFIX = {".sfm": "toolbox", ".db": "toolbox", ".txt": "words", ".xml": "tei"}


def import_file(file: Path, project: str, **options: Any) -> None:
    """`options` are the fields of `ImportOptions`."""
    ImportOptions(**options)  # A mistake is told before the suite starts.
    file.stat()
    with connect("lexicon") as client, progress_bar("Importing"):
        client.open_project(project)
        report = client.lexicon.import_file(project, file, **options)
    _tell(report)


def export(project: str, format: str | None, out: Path | None, language: str) -> None:
    suffix = Path(out.name.removesuffix(".zip")).suffix.lower() if out else ""
    name = format or _BY_SUFFIX.get(suffix) or suffix[1:] or "csv"
    request = ExportEntries.model_validate({"format": name, "language": language})
    with connect("lexicon") as client, progress_bar("Exporting"):
        write(client.lexicon.export(project, request.format, request.language), out)


def extract(
    project: str,
    document: str,
    pattern: str | None,
    examples: list[str],
    labels: str,
    pages: str | None,
    gloss_language: str | None,
    preview: bool,
) -> None:
    if not (span := re.fullmatch(r"(\d+)(-(\d*))?", pages or "1-")):
        raise InvalidInput("Give the pages as FIRST-LAST, such as 12-340.")
    with connect("lexicon") as client, progress_bar("Reading the entries"):
        request = ExtractRequest(
            document_id=document_id(client, project, document),
            first_page=int(span[1]),
            last_page=int(last) if (last := span[3] if span[2] else span[1]) else None,
            pattern=pattern,
            examples=list(map(_example, examples)),
            parts_of_speech=[label.strip() for label in labels.split(",") if label.strip()],
            gloss_language=gloss_language or UNDETERMINED,
            preview=preview,
        )
        extraction = client.lexicon.extract(project, request)
    for entry in extraction.preview:
        print(entry_line(entry))
    _tell(extraction, is_preview=preview)


def orthography(project: str, propose: bool, file: Path | None) -> None:
    given = Orthography.model_validate_json(read_text(file)) if file else None
    with connect() as client:
        client.open_project(project)
        if given is not None:
            client.lexicon.set_orthography(project, given)
        shown = client.lexicon.propose_orthography(project) if propose else client.lexicon.orthography(project)
    fields = (f'  "{name}": {json.dumps(value, ensure_ascii=False)}' for name, value in shown)
    # A combining mark by itself would sit on its quotation mark, where nobody could tell it from another.
    print(re.sub('(?<=")[\u0300-\u036f]', lambda mark: f"\\u{ord(mark[0]):04x}", "{\n" + ",\n".join(fields) + "\n}"))


def _example(given: str) -> EntryExample:
    parts = [part.strip() for part in given.rsplit("|", 3)]
    if len(parts) != 4:
        raise InvalidInput("An example is 'PRINTED ENTRY | HEADWORD | PART OF SPEECH | GLOSS'. The third may be empty.")
    return EntryExample(text=parts[0], headword=parts[1], part_of_speech=parts[2], gloss=parts[3])


def _tell(report: ImportReport, is_preview: bool = False) -> None:
    for note in report.notes:
        say(f"Note: {note}")
    for each in report.rejected:
        say(f"Not taken: {each.where}: {each.reason}" + (f" ({each.text})" if each.text else ""))
    counts = f"{report.added} added, {report.already_there} already there, {report.rejected_count} not taken"
    counts += f", {report.removed} earlier ones removed" * bool(report.removed)
    if is_preview:
        say(f"Without --preview: {counts}.")
    else:
        print(
            f"Read {report.records} records ({report.format}): {counts}. The dictionary has {report.entries} entries."
        )
    if report.rejected_count == report.records:
        raise InvalidInput("No record could be taken.")
