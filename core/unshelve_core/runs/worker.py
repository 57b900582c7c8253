"""The subprocess of a run."""

import logging
import multiprocessing
import os
import pkgutil
import threading
from multiprocessing.connection import wait

from pydantic import BaseModel

from unshelve_core.errors import UnshelveError
from unshelve_core.runs.state import Run, RunState
from unshelve_core.settings import Settings


def work(function_name: str, spec: BaseModel, run_id: str, settings: Settings) -> None:
    """Call `module:function` with the spec and the run, and save its outcome."""
    threading.Thread(target=_exit_with_service, daemon=True).start()
    os.environ.pop("OMP_THREAD_LIMIT", None)  # People set it for Tesseract, and torch then waits for threads for ever.
    if hasattr(os, "nice"):
        os.nice(5)  # Requests that someone is waiting for go first.
    run = Run(run_id, settings)
    try:
        result = pkgutil.resolve_name(function_name)(spec, run)
        run.save(RunState(status="succeeded", progress=1, seconds=run.seconds, result=result.model_dump(mode="json")))
    except UnshelveError as error:
        run.save(RunState(status="failed", seconds=run.seconds, problem=error.problem()))
    except Exception:
        logging.exception("Run %s failed", run_id)
        problem = UnshelveError("The run failed unexpectedly. The server's log has the details.").problem()
        run.save(RunState(status="failed", seconds=run.seconds, problem=problem))


def _exit_with_service() -> None:
    """A killed service resumes its runs when it is back, so none may live on beside the new one."""
    service = multiprocessing.parent_process()
    assert service is not None
    wait([service.sentinel])
    os._exit(1)
