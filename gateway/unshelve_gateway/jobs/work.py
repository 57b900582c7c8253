"""The handle through which a long job's workflow keeps time, reports, and waits for runs."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Protocol, TypeVar, cast

from dbos import DBOS
from pydantic import BaseModel

from unshelve_core.errors import Problem, Unavailable, UnshelveError
from unshelve_core.runs.state import RunState
from unshelve_gateway.database import open_session
from unshelve_gateway.jobs.lifecycle import JobEnded, changing, end_early
from unshelve_gateway.jobs.tables import find_job
from unshelve_gateway.services import Service
from unshelve_gateway.settings import store

T = TypeVar("T")
Result = TypeVar("Result", bound=BaseModel)
_SECONDS_OF_SILENCE = 4
_SECONDS_OF_GRACE = 300
"""A run keeps its own time. The limit here only keeps one that hangs from blocking every later training."""


class RunSpec(Protocol):
    @property
    def kind(self) -> str: ...
    @property
    def seconds(self) -> float: ...


class Work:
    """After a crash the workflow runs again from its start, and its steps give their recorded results.

    So whatever it branches on, the time too, must come from a step. The clock stands still while the server is down.
    """

    def __init__(self, job_id: str) -> None:
        with open_session() as db:
            self.job = find_job(db, job_id)
        self.seconds_allowed = self.job.seconds_allowed or 0
        self._started = time.monotonic() - self.job.seconds_worked

    def input(self, kind: type[Result]) -> Result:
        return kind.model_validate_json(store().get(self.job.input_key))

    def seconds_left(self) -> float:
        return DBOS.run_step({"name": "clock"}, lambda: self.seconds_allowed - (time.monotonic() - self._started))

    def note(self, text: str) -> None:
        with suppress(JobEnded), changing(self.job.id) as (_, job):
            job.note(text)

    def step(self, stage: str, function: Callable[[], T]) -> T:
        """Do something once, however often the workflow runs."""

        def reported() -> T:
            self._report(stage)
            return function()

        return DBOS.run_step({"name": stage}, reported)

    def run(self, stage: str, service: Service, spec: RunSpec, result: type[Result], name: str = "") -> Result:
        """Have a service do a run, and wait for it. However the wait ends, the run is then stopped and cleared away.

        What a run makes takes its id, so a job's second run of one kind needs a `name`.
        """
        address = f"/v1/runs/{self.job.id}-{name or spec.kind}"
        try:
            return self.step(stage, lambda: result.model_validate(self._wait(stage, service, address, spec).result))
        finally:
            with suppress(Unavailable):
                service.send("DELETE", address)

    def _wait(self, stage: str, service: Service, address: str, spec: RunSpec) -> RunState:
        body = cast(BaseModel, spec)
        state, heard = service.call("PUT", address, RunState, body), time.monotonic()
        give_up = heard + 2 * spec.seconds + _SECONDS_OF_GRACE
        while state.status == "running":
            if time.monotonic() > give_up:
                raise Unavailable(
                    f"{stage} was stopped, long past its {spec.seconds:.0f} s. Is the machine overloaded?"
                )
            far_from_end = state.seconds > 5 and spec.seconds - state.seconds > 3
            time.sleep(0.5 if far_from_end else 0.15)
            self._report(f"{stage}: {state.stage}" if state.stage else stage)
            # A run that has gone silent may have died, and a PUT resumes it.
            silent = time.monotonic() - heard > _SECONDS_OF_SILENCE
            earlier, state = (
                state,
                service.call("PUT" if silent else "GET", address, RunState, body if silent else None),
            )
            heard = time.monotonic() if silent or state != earlier else heard
        if state.problem:
            raise UnshelveError.from_problem(state.problem)
        return state

    def _report(self, stage: str) -> None:
        with changing(self.job.id) as (_, job):
            job.stage, job.seconds_worked = stage, time.monotonic() - self._started


def problem_of(error: Exception) -> Problem:
    """What a user is told of an error. Call it while the error is being handled."""
    if isinstance(error, UnshelveError):
        return error.problem()
    logging.exception("A job failed unexpectedly")
    return UnshelveError("Something failed unexpectedly. The server's log has the details.").problem()


@contextmanager
def working(job_id: str) -> Iterator[Work]:
    """The body of a long job's workflow, which ends the job when it succeeds. An error fails the job."""
    work = Work(job_id)
    try:
        yield work
    except JobEnded:
        pass
    except Exception as error:
        problem = problem_of(error)
        with suppress(JobEnded), changing(job_id) as (db, job):
            job.problem = problem
            end_early(db, job, "failed")
    store().delete_folder(f"jobs/{job_id}")
