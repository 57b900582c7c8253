"""`unshelve import-iiif`, `reread`, `jobs`, `retry` and `cancel`."""

from collections.abc import Sequence
from itertools import islice

from unshelve.choices import Engine, Priority
from unshelve.client import Client
from unshelve.commands import lookup
from unshelve.commands.progress import say, watch
from unshelve.commands.server import connect
from unshelve.schemas.jobs import DigitizeRequest, ImportRequest, Job
from unshelve_core.errors import UnreadableFile


def import_iiif(url: str, project: str, *, language: str | None, engine: Engine | None, priority: Priority) -> None:
    request = ImportRequest(url=url, language=language, engine=engine, priority=priority)
    with connect("ocr") as client:
        client.open_project(project)
        see_through(client, client.import_iiif(project, request))


def reread(documents: Sequence[str], project: str, *, everything: bool, new_lines: bool, priority: Priority) -> None:
    with connect("ocr") as client:
        ids = [lookup.document_id(client, project, document) for document in documents] or None
        pages = "all" if everything or new_lines else "outdated"
        request = DigitizeRequest(documents=ids, pages=pages, new_lines=new_lines, priority=priority)
        if not (job := client.digitize(project, request)).pages:
            return say("Every page has been read by the models in use. --all reads them again.")
        return see_through(client, job)


def retry(job_id: str) -> None:
    with connect("ocr") as client:
        see_through(client, client.retry(job_id))


def cancel(job_id: str) -> None:
    with connect() as client:
        print(_line(client.cancel(job_id)))


def jobs(project: str, limit: int) -> None:
    with connect() as client:
        for job in islice(client.jobs(project), limit):
            print(_line(job))


def _line(job: Job) -> str:
    pages = f"{job.pages_done - job.pages_failed} of {job.pages} pages read, {job.pages_failed} failed"
    fields = (
        job.id,
        f"{job.created.astimezone():%Y-%m-%d %H:%M}",
        job.kind,
        job.status,
        pages if job.pages else job.stage,
    )
    return "\t".join(fields)


def see_through(client: Client, job: Job) -> None:
    """Wait for the job, then print the id and name of each of its documents."""
    with watch(client, job) as states:
        *_, job = states
    seen = set()
    for outcome in client.outcomes(job.id):
        if outcome.document_id not in seen:
            seen.add(outcome.document_id)
            print(f"{outcome.document_id}\t{outcome.name}")
        if outcome.problem:
            say(f"Failed: {outcome.problem.detail}")
        if outcome.note:
            say(f"Note: {outcome.name}, page {outcome.page}: {outcome.note}")
    if job.pages_failed:
        raise UnreadableFile(
            f"{job.pages_failed} of {job.pages} pages failed. To try them again: unshelve retry {job.id}"
        )
    say(f"Read {job.pages} {'page' if job.pages == 1 else 'pages'}.")
