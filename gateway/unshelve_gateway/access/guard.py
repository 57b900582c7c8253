"""The checks that come before a request's body is read: its key, and its size."""

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from unshelve_core.errors import InvalidInput, TooLarge, Unauthorized, UnshelveError
from unshelve_gateway.access.keys import is_valid, was_just_valid
from unshelve_gateway.access.public import PUBLIC_PREFIX, answer_anyone

_OPEN = {"/", "/docs", "/openapi.json", "/healthz", "/readyz"}
_MOST_UPLOAD_BYTES = 4 * 2**30
_MOST_JSON_BYTES = 32 * 2**20


class Guard:
    """A middleware, because FastAPI runs a dependency only after it has taken in the whole upload."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or (path := scope["path"].removeprefix(scope.get("root_path", ""))) in _OPEN:
            return await self._app(scope, receive, send)
        if path.startswith(f"{PUBLIC_PREFIX}/") and "\0" not in path:
            return await answer_anyone(self._app, scope, receive, send)
        request = Request(scope)
        is_upload = request.headers.get("content-type", "").startswith("multipart/")
        most = _MOST_UPLOAD_BYTES if is_upload else _MOST_JSON_BYTES
        if error := await _refusal(request, most):
            response = await request.app.exception_handlers[UnshelveError](request, error)
            await response(scope, receive, send)
            return None
        return await self._app(scope, _limited(receive, most), send)


async def _refusal(request: Request, most_bytes: int) -> UnshelveError | None:
    scheme, _, key = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not (
        was_just_valid(key.strip()) or await run_in_threadpool(is_valid, key.strip())
    ):
        return Unauthorized("Send a valid key as `Authorization: Bearer KEY`. The server's home has one, in `key`.")
    if int(request.headers.get("content-length", 0)) > most_bytes:
        return TooLarge(_too_large(most_bytes))
    if "\0" in request.scope["path"]:
        return InvalidInput("The address holds a zero byte.")
    return None


def _limited(receive: Receive, most_bytes: int) -> Receive:
    """For a body that does not declare its length."""
    received = 0

    async def counting() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > most_bytes:
            raise HTTPException(413, _too_large(most_bytes))  # FastAPI turns any other error here into a 400.
        return message

    return counting


def _too_large(most_bytes: int) -> str:
    return f"The request is larger than the limit of {most_bytes // 2**20:,} MiB. Send it in parts."
