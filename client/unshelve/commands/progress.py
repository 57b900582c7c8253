"""Progress bars and warnings, on standard error."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

from unshelve.client import Client
from unshelve.schemas.documents import Document
from unshelve.schemas.jobs import Job
from unshelve.sources import Source
from unshelve_core.errors import Conflict, UnshelveError


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def say_passed_over(files: Sequence[Path], reason: str) -> None:
    if files:
        more = f" and {len(files) - 5} more" if len(files) > 5 else ""
        say(f"Passed over, {reason}: {', '.join(map(str, files[:5]))}{more}")


class Bar:
    """A progress bar. Where standard error is no terminal, one line for each stage and each tenth of the way."""

    def __init__(self, progress: Progress, stage: str) -> None:
        self._progress = progress
        self._task = progress.add_task(stage, total=None)
        self._logged = ("", -1)

    def show(self, stage: str, share: float) -> None:
        self._progress.update(self._task, description=stage, completed=share, total=1)
        if self._progress.disable and self._logged != (stage, int(share * 10)):
            self._logged = (stage, int(share * 10))
            say(f"{stage}: {share:.0%}")


@contextmanager
def progress_bar(stage: str) -> Iterator[Bar]:
    console = Console(stderr=True, soft_wrap=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    hidden = not console.is_terminal
    with Progress(*columns, console=console, disable=hidden, redirect_stdout=False, refresh_per_second=4) as progress:
        yield Bar(progress, stage)


def upload(client: Client, project: str, sources: Sequence[Source]) -> list[Document]:
    with progress_bar("Uploading") as bar:
        return client.upload(project, sources, lambda count: bar.show("Uploading", count / len(sources)))


@contextmanager
def watch(client: Client, job: Job) -> Iterator[Iterator[Job]]:
    """The job's states, shown as they come. A command that is interrupted meanwhile cancels its job."""
    try:
        with progress_bar(job.stage) as bar:
            yield _states(client, job, bar)
    except BaseException:
        with suppress(UnshelveError):
            client.cancel(job.id)
        raise


def _states(client: Client, job: Job, bar: Bar) -> Iterator[Job]:
    notes_said = 0
    for state in client.follow(job.id):
        for note in state.notes[notes_said:]:
            say(f"Note: {note}")
        notes_said = len(state.notes)
        bar.show(state.stage, state.progress)
        yield state
    if state.problem:
        raise UnshelveError.from_problem(state.problem)
    if state.status == "cancelled":
        raise Conflict("The job was cancelled.")
