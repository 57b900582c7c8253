"""The typed client: one method for each thing that the gateway does."""

import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Self

from unshelve.archive import Archive
from unshelve.catalogue import Publishing, Webhooks
from unshelve.choices import DocumentFormat, Engine, Layer, Match, PageFormat
from unshelve.connection import Connection, path
from unshelve.correction import Correction
from unshelve.events import job_events
from unshelve.language import LanguageModels, Spelling
from unshelve.lexicon import Lexicon
from unshelve.schemas.documents import Document, LineCorrection, PageText, Reading
from unshelve.schemas.evaluation import Evaluation, EvaluationRequest
from unshelve.schemas.jobs import DigitizeRequest, ImportRequest, Job, JobStatus, Outcome, OutcomeStatus, TrainRequest
from unshelve.schemas.projects import Model, NewProject, Pipeline, PipelineChoice, Project, ProjectSettings
from unshelve.schemas.search import Hit, Hits
from unshelve.sources import Source
from unshelve.uploads import printable, upload
from unshelve_core.errors import Conflict
from unshelve_core.messages.ocr import Language


class Client:
    """A connection to one gateway. A problem that it reports is raised as an `unshelve_core.errors.UnshelveError`."""

    def __init__(self, url: str, key: str) -> None:
        self._connection = Connection(url, key)
        self._call = self._connection.call
        self.archive = Archive(self._connection)
        self.correction = Correction(self._connection)
        self.language_model = LanguageModels(self._connection)
        self.lexicon = Lexicon(self._connection)
        self.spelling = Spelling(self._connection)
        self.publishing = Publishing(self._connection)
        self.webhooks = Webhooks(self._connection)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._connection.close()

    def open_project(self, name: str) -> Project:
        """The project of this name, made if it is new."""
        try:
            return self._call("POST", path("projects"), Project, NewProject(name=name))
        except Conflict:
            return self.project(name)

    def project(self, name: str) -> Project:
        return self._call("GET", path("projects", name), Project)

    def change_project(self, name: str, settings: ProjectSettings) -> Project:
        return self._call("PATCH", path("projects", name), Project, settings)

    def pipelines(self, project: str) -> list[Pipeline]:
        return self._call("GET", path("projects", project, "pipelines"), list[Pipeline])

    def use_pipeline(self, project: str, pipeline_id: str | None) -> Project:
        choice = PipelineChoice(pipeline_id=pipeline_id)
        return self._call("PUT", path("projects", project, "pipeline"), Project, choice)

    def models(self, project: str) -> list[Model]:
        return self._call("GET", path("projects", project, "models"), list[Model])

    def language(self, name: str) -> Language:
        """The letters that a Tesseract model can output. It raises `UnknownLanguage` where the server lacks it."""
        return self._call("GET", path("languages", name), Language)

    def read(
        self, scan: Path, *, project: str | None = None, language: str | None = None, engine: Engine | None = None
    ) -> Reading:
        """Read one page at once. The server keeps nothing."""
        options = {"project": project, "language": language, "engine": engine}
        form = {name: str(value) for name, value in options.items() if value is not None}
        with scan.open("rb") as file:
            return self._call("POST", path("read"), Reading, files={"file": (printable(scan.name), file)}, data=form)

    def upload(
        self, project: str, scans: Iterable[Source | Path], on_progress: Callable[[int], None] = lambda count: None
    ) -> list[Document]:
        """One document for each scan, in order. `on_progress` is told how many have been sent."""
        sources = (scan if isinstance(scan, Source) else Source(scan, scan.name) for scan in scans)
        documents: list[Document] = []
        for batch in upload(self._connection, project, sources):
            documents += batch
            on_progress(len(documents))
        return documents

    def document(self, document_id: str) -> Document:
        return self._call("GET", path("documents", document_id), Document)

    def documents(
        self, project: str, *, identifier: str | None = None, q: str | None = None, element: str | None = None
    ) -> Iterator[Document]:
        """Oldest first. `q` is part of the name or of a Dublin Core field, or of the field `element`."""
        address = path("projects", project, "documents")
        return self._connection.each(address, Document, identifier=identifier, q=q, element=element)

    def page(self, document_id: str, number: int, layer: Layer = Layer.HUMAN) -> PageText:
        return self._call("GET", path("documents", document_id, "pages", number), PageText, params={"layer": layer})

    def correct_line(self, document_id: str, page: int, line_id: str, text: str) -> PageText:
        address = path("documents", document_id, "pages", page, "lines", line_id)
        return self._call("PUT", address, PageText, LineCorrection(text=text))

    def export(self, document_id: str, format: DocumentFormat = DocumentFormat.TXT) -> bytes:
        return self._connection.send("GET", path("documents", document_id, "export", format)).content

    def export_page(self, document_id: str, page: int, format: PageFormat) -> bytes:
        return self._connection.send("GET", path("documents", document_id, "pages", page, "export", format)).content

    def search(
        self,
        project: str,
        query: str,
        match: Match = Match.EXACT,
        *,
        layer: Layer = Layer.STANDARDIZED,
        document_id: str | None = None,
    ) -> Iterator[Hit]:
        """The hits in a project or in one of its documents, in reading order, fetched as they are iterated."""
        address = path("documents", document_id, "search") if document_id else path("projects", project, "search")
        return self._connection.each(address, Hit, q=query, match=match, layer=layer)

    def pages_to_index(self, project: str) -> int:
        """How many pages a search would not yet see as they are."""
        return self._call("GET", path("projects", project, "search"), Hits, params={"q": ""}).pages_waiting

    def digitize(self, project: str, request: DigitizeRequest, idempotency_key: str | None = None) -> Job:
        """With the key of an earlier call, this and the other calls that start a job give that call's job."""
        return self._connection.start(path("projects", project, "jobs", "digitize"), Job, request, idempotency_key)

    def import_iiif(self, project: str, request: ImportRequest, idempotency_key: str | None = None) -> Job:
        return self._connection.start(path("projects", project, "jobs", "import-iiif"), Job, request, idempotency_key)

    def train(self, project: str, request: TrainRequest, idempotency_key: str | None = None) -> Job:
        return self._connection.start(path("projects", project, "jobs", "train"), Job, request, idempotency_key)

    def retry(self, job_id: str, idempotency_key: str | None = None) -> Job:
        """A new job for the pages that failed or were cancelled in this one."""
        return self._connection.start(path("jobs", job_id, "retry"), Job, key=idempotency_key)

    def jobs(self, project: str, status: JobStatus | None = None) -> Iterator[Job]:
        """Newest first."""
        return self._connection.each(path("projects", project, "jobs"), Job, status=status)

    def job(self, job_id: str) -> Job:
        return self._call("GET", path("jobs", job_id), Job)

    def cancel(self, job_id: str) -> Job:
        return self._call("POST", path("jobs", job_id, "cancel"), Job)

    def follow(self, job_id: str) -> Iterator[Job]:
        """The job's state every so often, until it has ended."""
        started = time.monotonic()
        while (job := self.job(job_id)).ended is None:
            yield job
            # Asking takes processor time from the job, so ask often only where its end is near.
            elapsed = time.monotonic() - started
            expected = elapsed * (1 - job.progress) / job.progress if job.progress else elapsed / 4
            time.sleep(min(max(expected / 3, 0.04), 1))
        yield job

    def wait(self, job_id: str) -> Job:
        """The job, once it has ended."""
        return next(job for job in self.follow(job_id) if job.ended is not None)

    def events(self, job_id: str, start: int = 0) -> Iterator[Job | Outcome]:
        """As they happen: each outcome from position `start` on, and the job as it changes. The last is its end."""
        return job_events(self._connection, job_id, start)

    def outcomes(self, job_id: str, start: int = 0, status: OutcomeStatus | None = None) -> Iterator[Outcome]:
        """The outcomes from position `start` on, fetched as they are iterated."""
        return self._connection.each(path("jobs", job_id, "outcomes"), Outcome, start=start, status=status)

    def evaluate(self, output: str, truth: str) -> Evaluation:
        return self._call("POST", path("evaluate"), Evaluation, EvaluationRequest(output=output, truth=truth))
