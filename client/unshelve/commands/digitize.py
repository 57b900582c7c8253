"""`unshelve digitize`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

from unshelve.choices import DocumentFormat, Engine, PageFormat
from unshelve.client import Client
from unshelve.commands.progress import say, say_passed_over, upload, watch
from unshelve.commands.server import connect
from unshelve.schemas.jobs import MOST_DOCUMENTS_A_JOB, DigitizeRequest, Outcome
from unshelve.sources import Source, find_scans
from unshelve_core.errors import InvalidInput, TooLarge, UnreadableFile

Format = DocumentFormat | PageFormat
_FORMATS: dict[str, Format] = {**{each: each for each in DocumentFormat}, **{each: each for each in PageFormat}}


def digitize(
    paths: list[Path], out: Path, *, project: str, language: str | None, formats: str, engine: Engine | None
) -> None:
    wanted = _parse_formats(formats)
    found = find_scans(paths)
    _check(found.scans)
    say_passed_over(found.passed_over, "as they are no images or PDFs")
    out.mkdir(parents=True, exist_ok=True)
    with connect("ocr") as client:
        client.open_project(project)
        if language:
            client.language(language)
        read_into(Output(client, out, wanted), project, found.scans, language=language, engine=engine)


@dataclass
class Output:
    """Writes each file as soon as its pages have been read."""

    client: Client
    folder: Path
    formats: Sequence[Format] = (DocumentFormat.TXT,)
    outcomes_seen: int = 0
    _readable: set[str] = field(default_factory=set)

    def take(self, outcome: Outcome, stem: str, pages: int) -> None:
        """Outcomes come in the job's order."""
        self.outcomes_seen += 1
        if outcome.problem:
            say(f"Failed: {outcome.problem.detail}")
        elif outcome.page and outcome.status in ("text", "blank"):
            self._readable.add(outcome.document_id)
            for each in (each for each in self.formats if isinstance(each, PageFormat)):
                content = self.client.export_page(outcome.document_id, outcome.page, each)
                self._write(each.file_name(stem, outcome.page), content)
        if outcome.page == pages and outcome.document_id in self._readable and outcome.status != "cancelled":
            for whole in (each for each in self.formats if isinstance(each, DocumentFormat)):
                self._write(whole.file_name(stem), self.client.export(outcome.document_id, whole))

    def _write(self, name: str, content: bytes) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(content)


def read_into(
    output: Output, project: str, scans: Sequence[Source], *, language: str | None = None, engine: Engine | None = None
) -> None:
    client = output.client
    documents = upload(client, project, scans)
    files = {document.id: (scan.stem, document.pages) for document, scan in zip(documents, scans, strict=True)}
    job = client.digitize(project, DigitizeRequest(documents=list(files), language=language, engine=engine))
    with watch(client, job) as states:
        for job in states:
            if job.pages_done > output.outcomes_seen:
                outcomes = client.outcomes(job.id, output.outcomes_seen)
                for outcome in takewhile(lambda each: each.status != "pending", outcomes):
                    output.take(outcome, *files[outcome.document_id])
    if job.pages_failed:
        written = f" The others are in {output.folder}." if job.pages_failed < job.pages else ""
        raise UnreadableFile(f"{job.pages_failed} of {job.pages} pages failed.{written}")
    say(f"Read {job.pages} {'page' if job.pages == 1 else 'pages'} into {output.folder}")


def _parse_formats(listed: str) -> list[Format]:
    names = dict.fromkeys(name.strip().lower() for name in listed.split(","))
    if unknown := [name for name in names if name not in _FORMATS]:
        raise InvalidInput(f"There is no format {unknown[0]!r}. The formats are {', '.join(_FORMATS)}.")
    return [_FORMATS[name] for name in names]


def _check(scans: Iterable[Source]) -> None:
    by_stem: dict[str, Source] = {}
    for scan in scans:
        if (first := by_stem.setdefault(scan.stem, scan)) is not scan:
            raise InvalidInput(f"{first.path} and {scan.path} would both be written as {scan.stem}. Rename one.")
    if len(by_stem) > MOST_DOCUMENTS_A_JOB:
        raise TooLarge(f"These are {len(by_stem):,} files, and one job takes {MOST_DOCUMENTS_A_JOB:,}.")
