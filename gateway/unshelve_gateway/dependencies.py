"""What routes ask for: a session, and the thing that their address names."""

from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import Depends, Path
from sqlmodel import Session
from starlette.concurrency import run_in_threadpool

from unshelve_gateway.database import open_session
from unshelve_gateway.documents.tables import DocumentRow, PageRow, find_document, find_page
from unshelve_gateway.jobs.tables import JobRow, find_job
from unshelve_gateway.projects.tables import ProjectRow, find_project

LARGEST_INTEGER = 2**31 - 1


async def _session() -> AsyncIterator[Session]:
    """Opening one does no input or output, so it is spared a thread."""
    session = open_session()
    try:
        yield session
    finally:
        if session.in_transaction():
            await run_in_threadpool(session.close)


Db = Annotated[Session, Depends(_session)]


def _project(db: Db, project: Annotated[str, Path(description="The project's name.")]) -> ProjectRow:
    return find_project(db, project)


def _document(db: Db, document_id: str) -> DocumentRow:
    return find_document(db, document_id)


def _job(db: Db, job_id: str) -> JobRow:
    return find_job(db, job_id)


TheProject = Annotated[ProjectRow, Depends(_project)]
TheDocument = Annotated[DocumentRow, Depends(_document)]
TheJob = Annotated[JobRow, Depends(_job)]


def _page(db: Db, document: TheDocument, number: Annotated[int, Path(ge=1, le=LARGEST_INTEGER)]) -> PageRow:
    return find_page(db, document, number)


ThePage = Annotated[PageRow, Depends(_page)]
