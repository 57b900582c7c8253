"""The routes that start, watch and cancel runs."""

import multiprocessing
import operator
import threading
from collections import Counter
from collections.abc import Mapping
from functools import reduce
from multiprocessing.process import BaseProcess
from typing import Annotated, Any

from fastapi import APIRouter, Body
from pydantic import BaseModel

from unshelve_core.errors import NotFound, UnshelveError
from unshelve_core.messages import StoreId
from unshelve_core.runs.state import Run, RunState
from unshelve_core.runs.worker import work
from unshelve_core.settings import Settings

_MOST_STARTS = 3


class _Runs:
    def __init__(self, settings: Settings, functions: Mapping[type[BaseModel], str]) -> None:
        self._settings = settings
        self._functions = functions
        self._processes: dict[str, BaseProcess] = {}
        self._starts: Counter[str] = Counter()
        self._lock = threading.Lock()

    def ensure(self, run_id: str, spec: BaseModel) -> RunState:
        with self._lock:
            self._processes = {key: process for key, process in self._processes.items() if process.is_alive()}
            run = Run(run_id, self._settings)
            if not run.exists():
                run.save(RunState())
            if run_id not in self._processes and run.state().status == "running":
                self._start(run, spec)
            return run.state()

    def _start(self, run: Run, spec: BaseModel) -> None:
        self._starts[run.id] += 1
        if self._starts[run.id] > _MOST_STARTS:
            error = UnshelveError(f"The run's process was killed {_MOST_STARTS} times. Is there enough memory?")
            run.save(RunState(status="failed", problem=error.problem()))
            return
        arguments = (self._functions[type(spec)], spec, run.id, self._settings)
        self._processes[run.id] = multiprocessing.get_context("spawn").Process(target=work, args=arguments, daemon=True)
        self._processes[run.id].start()

    def state(self, run_id: str) -> RunState:
        run = Run(run_id, self._settings)
        if not run.exists():
            raise NotFound(f"There is no run {run_id}.")
        return run.state()

    def remove(self, run_id: str) -> None:
        with self._lock:
            if process := self._processes.pop(run_id, None):
                process.kill()
                process.join()
            self._starts.pop(run_id, None)
            run = Run(run_id, self._settings)
            run.store.delete_folder(run.folder)


def run_routes(settings: Settings, functions: Mapping[Any, str]) -> APIRouter:
    """Routes for the runs of one service.

    `functions` maps each type of spec, told apart by its field `kind`, to the `module:function` that takes
    `(spec, run)` and returns a Pydantic model. Only the subprocess imports it, so the service never loads torch.
    """
    runs = _Runs(settings, functions)
    router = APIRouter(prefix="/runs", tags=["runs"])

    def start_run(run_id: StoreId, spec: BaseModel) -> RunState:
        """Start the run, or resume it if it was interrupted. Repeating the call only reports the state."""
        return runs.ensure(run_id, spec)

    body = Body(discriminator="kind") if len(functions) > 1 else Body()
    start_run.__annotations__["spec"] = Annotated[reduce(operator.or_, functions), body]
    router.put("/{run_id}")(start_run)

    @router.get("/{run_id}")
    def get_run(run_id: StoreId) -> RunState:
        return runs.state(run_id)

    @router.delete("/{run_id}", status_code=204)
    def remove_run(run_id: StoreId) -> None:
        """Cancel the run if it is still working, and remove its state and checkpoints. What it made stays."""
        runs.remove(run_id)

    return router
