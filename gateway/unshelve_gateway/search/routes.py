"""The routes of search."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query

from unshelve.choices import Layer, Match
from unshelve.schemas.search import Hits
from unshelve_gateway.dependencies import Db, TheDocument, TheProject
from unshelve_gateway.paging import Cursor
from unshelve_gateway.projects.tables import ProjectRow
from unshelve_gateway.search.hits import Search, search

router = APIRouter(tags=["search"])

QueryText = Annotated[
    str,
    Query(
        max_length=1000,
        description='A word or a phrase. `riv*` is a prefix, and `"old river" "boat"` asks for both on one page.',
    ),
]
_Limit = Annotated[int, Query(ge=1, le=1000, description="How many hits at most.")]


async def _wanted(
    q: QueryText,
    match: Annotated[
        Match, Query(description="`plain` is blind to diacritics; `fuzzy` tolerates OCR errors too.")
    ] = Match.EXACT,
    layer: Annotated[Layer, Query(description="The highest layer to search.")] = Layer.STANDARDIZED,
) -> Search:
    return Search(q, match, layer)


_Wanted = Annotated[Search, Depends(_wanted)]


@router.get("/projects/{project}/search")
def search_project(db: Db, project: TheProject, wanted: _Wanted, limit: _Limit = 20, cursor: Cursor = None) -> Hits:
    """Hits in the order of the documents and their pages. Words that a line's end cuts are found whole."""
    return search(db, project, wanted, limit, cursor)


@router.get("/documents/{document_id}/search")
def search_document(db: Db, document: TheDocument, wanted: _Wanted, limit: _Limit = 20, cursor: Cursor = None) -> Hits:
    """As the search of a project, in one document."""
    project = db.get_one(ProjectRow, document.project_id)
    return search(db, project, wanted._replace(document_id=document.id), limit, cursor)
