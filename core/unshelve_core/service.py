"""The shell that all five programs share: problem details, health routes, and the check of the suite's token."""

import secrets
from collections.abc import Callable, Mapping
from http import HTTPStatus
from importlib.metadata import version
from typing import Annotated, Any

from fastapi import APIRouter, Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from starlette.exceptions import HTTPException

from unshelve_core.errors import InvalidInput, Problem, Unauthorized, UnshelveError
from unshelve_core.settings import Settings

PROBLEM_TYPE = "application/problem+json"
Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


def create_shell(title: str, health: Callable[[], Mapping[str, str]] = dict, **options: Any) -> FastAPI:
    """An app with `/healthz` and `/readyz`, whose every error is a problem detail. `options` go to FastAPI."""
    problem = {"description": "A problem", "content": {PROBLEM_TYPE: {"schema": Problem.model_json_schema()}}}
    app = FastAPI(title=title, version=version("unshelve"), responses={"4XX": problem, "5XX": problem}, **options)
    for kind in (UnshelveError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, _answer_problem)

    @app.get("/healthz", tags=["health"])
    async def alive() -> dict[str, str]:
        """Answers as long as the program runs."""
        return {"status": "ok", **health()}

    @app.get("/readyz", tags=["health"])
    async def ready() -> dict[str, str]:
        """Answers once the program has started up and takes work."""
        return {"status": "ready"}

    return app


def internal_router(settings: Settings) -> APIRouter:
    """A service's `/v1`, which answers only to the suite's token."""

    async def check_token(bearer: Bearer) -> None:
        expected = settings.service_token.get_secret_value()
        if bearer is None or not secrets.compare_digest(bearer.credentials.encode(), expected.encode()):
            raise Unauthorized("This service answers only to its gateway.")

    return APIRouter(prefix="/v1", dependencies=[Depends(check_token)])


async def _answer_problem(request: Request, error: Exception) -> JSONResponse:
    problem = _as_problem(error)
    headers = {"WWW-Authenticate": "Bearer"} if problem.status == 401 else getattr(error, "headers", None)
    return JSONResponse(problem.model_dump(), problem.status, headers, media_type=PROBLEM_TYPE)


def _as_problem(error: Exception) -> Problem:
    match error:
        case UnshelveError():
            return error.problem()
        case RequestValidationError():
            faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:10])
            return InvalidInput("; ".join(faults).encode(errors="replace").decode()).problem()
        case HTTPException():
            status = HTTPStatus(error.status_code)
            return Problem(title=status.phrase, status=status, detail=error.detail, code=status.name.lower())
    return UnshelveError("Something failed unexpectedly. The server's log has the details.").problem()
