import os
import signal

import pytest
from fastapi.testclient import TestClient
from pydantic import BaseModel

from tests.suite import until
from unshelve_core.errors import InvalidInput
from unshelve_core.runs.routes import run_routes
from unshelve_core.service import create_shell
from unshelve_core.settings import Settings


class Spec(BaseModel):
    kind: str


def perform(spec, run):
    if spec.kind == "refuse":
        raise InvalidInput("Not like this.")
    if spec.kind == "die" or not run.store.exists(run.key("checkpoint")):
        run.store.put(run.key("checkpoint"), b"")
        os.kill(os.getpid(), signal.SIGKILL)
    return spec


@pytest.fixture
def outcome(tmp_path):
    app = create_shell("test")
    app.include_router(run_routes(Settings(home=tmp_path, service_token="t" * 16), {Spec: f"{__name__}:perform"}))

    def ended(kind):
        state = TestClient(app).put("/runs/one", json={"kind": kind}).json()
        return state["status"] != "running" and state

    return lambda kind: until(lambda: ended(kind))


def test_a_killed_run_resumes_with_its_checkpoints(outcome):
    assert outcome("die once")["result"] == {"kind": "die once"}


def test_a_run_that_is_killed_every_time_fails_and_says_so(outcome):
    assert "killed 3 times" in outcome("die")["problem"]["detail"]


def test_a_runs_error_becomes_its_problem(outcome):
    assert outcome("refuse")["problem"] == InvalidInput("Not like this.").problem().model_dump()
