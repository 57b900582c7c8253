"""The addresses of published documents: anyone may read them, from a page on any site."""

from starlette.datastructures import MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

PUBLIC_PREFIX = "/public"
_HEADERS = {
    "Access-Control-Allow-Origin": "*",
    "Cache-Control": "no-cache",  # A cache asks each time, so a withdrawal takes effect at once.
    "X-Content-Type-Options": "nosniff",
}
_PREFLIGHT = {"Access-Control-Allow-Methods": "GET, HEAD", "Access-Control-Allow-Headers": "*, Authorization"}


async def answer_anyone(app: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
    async def with_headers(message: Message) -> None:
        if message["type"] == "http.response.start":
            MutableHeaders(scope=message).update(_HEADERS)
        await send(message)

    if scope["method"] == "OPTIONS":
        app = Response(status_code=204, headers=_PREFLIGHT)
    elif scope["method"] == "HEAD":  # The server itself leaves out the body.
        scope = {**scope, "method": "GET"}
    await app(scope, receive, with_headers)
