"""`unshelve digitize`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

from unshelve.choices import DocumentFormat, Engine, Layer, PageFormat, Priority
from unshelve.client import Client
from unshelve.commands import accession
from unshelve.commands.export import Format, parse_formats
from unshelve.commands.progress import say, say_passed_over, watch
from unshelve.commands.server import connect
from unshelve.schemas.jobs import MOST_DOCUMENTS_A_JOB, DigitizeRequest, Job, Outcome
from unshelve.sources import Source, find_scans
from unshelve_core.errors import InvalidInput, TooLarge, UnreadableFile

_UNFINISHED = ".unshelve-job"
"""In the output folder while a job is under way, with its id. The next command that finds it resumes that job."""


def digitize(
    paths: list[Path],
    out: Path,
    *,
    project: str,
    language: str | None,
    formats: str,
    engine: Engine | None,
    layer: Layer = Layer.HUMAN,
    bind: bool = False,
    records: Path | None = None,
    priority: Priority = Priority.NORMAL,
) -> None:
    wanted = parse_formats(formats)
    found = find_scans(paths, bind, leaving_out=out)
    _check(found.scans, out, wanted)
    say_passed_over([file for file in found.passed_over if file != records], "as they are no images or PDFs")
    descriptions = accession.match_records(records, found.scans)
    out.mkdir(parents=True, exist_ok=True)
    with connect("ocr") as client:
        client.open_project(project)
        if language:
            client.language(language)
        output = Output(client, out, wanted, layer)
        read_into(
            output, project, found.scans, language=language, engine=engine, descriptions=descriptions, priority=priority
        )


@dataclass
class Output:
    """Writes each file as soon as its pages have been read."""

    client: Client
    folder: Path
    formats: Sequence[Format] = (DocumentFormat.TXT,)
    layer: Layer = Layer.HUMAN
    outcomes_seen: int = 0
    _readable: set[str] = field(default_factory=set)

    def take(self, outcome: Outcome, stem: str, pages: int) -> None:
        """Outcomes come in the job's order."""
        self.outcomes_seen += 1
        archive, document = self.client.archive, outcome.document_id
        if outcome.problem:
            say(f"Failed: {outcome.problem.detail}")
        elif outcome.page and outcome.status in ("text", "blank"):
            self._readable.add(document)
            for each in (each for each in self.formats if isinstance(each, PageFormat)):
                file = self.folder / each.file_name(stem, outcome.page)
                archive.save_page(document, outcome.page, each, file, self.layer)
        if outcome.page == pages and document in self._readable and outcome.status != "cancelled":
            for whole in (each for each in self.formats if isinstance(each, DocumentFormat)):
                archive.save_export(document, whole, self.folder / whole.file_name(stem), self.layer)


def read_into(
    output: Output,
    project: str,
    scans: Sequence[Source],
    *,
    language: str | None = None,
    engine: Engine | None = None,
    descriptions: accession.Descriptions | None = None,
    priority: Priority = Priority.NORMAL,
) -> None:
    client = output.client
    documents = accession.add(client, project, scans, descriptions or {})
    files = {document.id: (scan.stem, document.pages) for document, scan in zip(documents, scans, strict=True)}
    job = _start(
        output, project, DigitizeRequest(documents=list(files), language=language, engine=engine, priority=priority)
    )
    with watch(client, job) as states:
        for job in states:
            if job.pages_done > output.outcomes_seen:
                outcomes = client.outcomes(job.id, output.outcomes_seen)
                for outcome in takewhile(lambda each: each.status != "pending", outcomes):
                    output.take(outcome, *files[outcome.document_id])
    (output.folder / _UNFINISHED).unlink(missing_ok=True)
    if job.pages_failed:
        written = f" The others are in {output.folder}." if job.pages_failed < job.pages else ""
        raise UnreadableFile(f"{job.pages_failed} of {job.pages} pages failed.{written}")
    say(f"Read {job.pages} {'page' if job.pages == 1 else 'pages'} into {output.folder}")


def _start(output: Output, project: str, request: DigitizeRequest) -> Job:
    """Lines are found afresh, so that a page that was sent before reads as a new one would, unless it was corrected."""
    note = output.folder / _UNFINISHED
    earlier = note.read_text(errors="replace").strip() if note.exists() else ""
    resumes = earlier if earlier.isascii() and earlier.isalnum() else None
    job = output.client.digitize(project, request.model_copy(update={"new_lines": True, "resumes": resumes}))
    output.folder.mkdir(parents=True, exist_ok=True)
    note.write_text(job.id)
    if resumes and job.pages_done > job.pages_failed:
        say(f"Resuming: {job.pages_done - job.pages_failed} of {job.pages} pages have been read before.")
    return job


def _check(scans: Iterable[Source], out: Path, formats: Sequence[Format]) -> None:
    by_stem: dict[str, Source] = {}
    for scan in scans:
        if (first := by_stem.setdefault(scan.stem, scan)) is not scan:
            raise InvalidInput(f"{first.path} and {scan.path} would both be written as {scan.stem}. Rename one.")
        for file in (out / each.file_name(scan.stem) for each in formats if isinstance(each, DocumentFormat)):
            if file.exists() and file.samefile(scan.path):
                raise InvalidInput(f"{scan.path} would be overwritten by its own export. Name another --out.")
    if len(by_stem) > MOST_DOCUMENTS_A_JOB:
        raise TooLarge(f"These are {len(by_stem):,} files, and one job takes {MOST_DOCUMENTS_A_JOB:,}.")
