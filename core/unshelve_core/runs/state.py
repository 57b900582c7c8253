"""A run's state, and the handle through which its work reports."""

import time
from typing import Any, Literal

from pydantic import Field

from unshelve_core.errors import Problem
from unshelve_core.page import Frozen
from unshelve_core.settings import Settings
from unshelve_core.store import Store


class RunState(Frozen):
    status: Literal["running", "succeeded", "failed"] = "running"
    progress: float = Field(default=0, ge=0, le=1)
    stage: str = ""
    seconds: float = Field(default=0, description="The time that the run has worked so far, over all of its starts.")
    result: dict[str, Any] | None = None
    problem: Problem | None = None


class Run:
    """One run's folder in the store. What a run makes takes the run's id, so doing it twice leaves one copy."""

    def __init__(self, run_id: str, settings: Settings) -> None:
        self.id = run_id
        self.folder = f"runs/{run_id}"
        self.store = Store.of(settings)
        self.cores = settings.cores
        self._reported = 0.0
        self._started = time.monotonic() - (self.state().seconds if self.exists() else 0)

    @property
    def seconds(self) -> float:
        """The time used so far, earlier starts included."""
        return time.monotonic() - self._started

    def key(self, name: str) -> str:
        """Where to keep a checkpoint."""
        return f"{self.folder}/{name}"

    def exists(self) -> bool:
        return self.store.exists(self.key("state.json"))

    def state(self) -> RunState:
        return RunState.model_validate_json(self.store.get(self.key("state.json")))

    def save(self, state: RunState) -> None:
        self.store.put(self.key("state.json"), state.model_dump_json().encode())

    def report(self, progress: float, stage: str) -> None:
        """Cheap enough to call at every step."""
        if time.monotonic() - self._reported > 0.5:
            self._reported = time.monotonic()
            self.save(RunState(progress=min(progress, 1), stage=stage, seconds=self.seconds))
