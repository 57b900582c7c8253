"""`Idempotency-Key`: a request that is sent again gets its first reply, and starts nothing.

The key is saved in the transaction that saves the work, so neither a crash nor a race can leave one without the other.
"""

import hashlib
from datetime import datetime, timedelta
from typing import Annotated, TypeVar

from fastapi import Depends, Header, Request, Response
from pydantic_core import to_json
from sqlalchemy.exc import IntegrityError
from sqlmodel import Field, Session, SQLModel, col, delete
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData

from unshelve_core.errors import InvalidInput
from unshelve_gateway.database import now
from unshelve_gateway.dependencies import Db

T = TypeVar("T")
_KEPT = timedelta(days=7)
_Key = Annotated[
    str | None,
    Header(
        alias="Idempotency-Key",
        min_length=1,
        max_length=255,
        description="Any text, such as a UUID. For seven days the same request with this key gets its first reply.",
    ),
]


class ReplyRow(SQLModel, table=True):
    __tablename__ = "replies"

    id: str = Field(primary_key=True)
    """A hash of the API key and the idempotency key, so that no caller meets another's."""
    fingerprint: str
    body: str = ""
    created: datetime = Field(default_factory=now, index=True)


class Repeated(Exception):
    """The request has been answered before. Its argument is that reply's body."""


def commit_once(db: Session, reply: T) -> T:
    """Commit the request's work together with its reply. Where a twin got there first, raise that one's reply."""
    row: ReplyRow | None = db.info.pop("reply", None)
    if row is None:
        db.commit()
        return reply
    row.body = to_json(reply).decode()
    db.exec(delete(ReplyRow).where(col(ReplyRow.created) < now() - _KEPT))
    db.add(row)
    try:
        db.commit()
    except IntegrityError:
        db.rollback()
        _refuse_repeat(db, row)
        raise
    return reply


async def answer_again(request: Request, repeated: Exception) -> Response:
    status = request.scope["route"].status_code or 200
    return Response(repeated.args[0], status, {"Idempotent-Replayed": "true"}, "application/json")


def _refuse_repeat(db: Session, row: ReplyRow) -> None:
    first = db.get(ReplyRow, row.id)
    if first is None or first.created < now() - _KEPT:
        return
    if first.fingerprint != row.fingerprint:
        raise InvalidInput("This Idempotency-Key has been used for a different request. Give each request its own.")
    raise Repeated(first.body)


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def _form_parts(form: FormData) -> list[tuple[str | None, ...]]:
    """A form as it is meant, without the boundary, which differs each time that it is sent."""
    parts: list[tuple[str | None, ...]] = []
    for name, value in form.multi_items():
        if isinstance(value, str):
            parts.append((name, value))
        else:
            parts.append((name, value.filename, hashlib.file_digest(value.file, "sha256").hexdigest()))  # type: ignore[call-overload]
            value.file.seek(0)
    return parts


async def _content(request: Request) -> object:
    if request.headers.get("content-type", "").startswith(("multipart/", "application/x-www-form-urlencoded")):
        return await run_in_threadpool(_form_parts, await request.form())
    return await request.body()


async def _session_with_key(db: Db, request: Request, key: _Key = None) -> Session:
    if key is not None:
        caller = request.headers["authorization"].split()[-1]
        fingerprint = _digest(request.scope["path"], request.scope["query_string"], await _content(request))
        row = db.info["reply"] = ReplyRow(id=_digest(caller, key), fingerprint=fingerprint)
        await run_in_threadpool(_refuse_repeat, db, row)
    return db


DbOnce = Annotated[Session, Depends(_session_with_key)]
"""The session of a route that starts work. The route ends in `commit_once`, or in `submit`, which calls it."""
