"""The routes of look-up."""

from functools import cache
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic_core import to_json
from sqlmodel import Session

from unshelve.schemas import adapter
from unshelve.schemas.lexicon import MOST_MATCHES, MOST_MATCHES_WITH_EXAMPLES, LookUpBatch, LookUpQuery, LookUpSettings
from unshelve_core.errors import TooLarge
from unshelve_core.messages.dictionary import Found, LookUpOptions, LookUpWords
from unshelve_gateway.database import open_session
from unshelve_gateway.dependencies import Db, TheProject
from unshelve_gateway.dictionary.books import misreadings, usage
from unshelve_gateway.dictionary.calls import address, written
from unshelve_gateway.dictionary.quick_call import quick_post
from unshelve_gateway.projects.tables import ProjectRow, find_project

router = APIRouter(prefix="/projects/{project}/lexicon", tags=["lexicon"])


@router.get("/lookup", response_model=Found)
def look_up(project: str, query: Annotated[LookUpQuery, Query()]) -> Response:
    """The entries of a word. Case, Unicode form and the orthography's equal spellings make no difference.

    `blind` also disregards diacritics. `fuzzy` finds the nearest forms, and charges less for a diacritic and for the
    errors that people have corrected in this project's pages. `gloss` goes from a gloss or definition to headwords.
    """
    # Each dependency, and a reply that is not ready, would cost a change of thread.
    with open_session() as db:
        only_item = _find(db, find_project(db, project), [query.word], query)[1:-1]
    return Response(only_item, media_type="application/json")


@router.post("/lookup", response_model=list[Found])
def look_up_many(db: Db, project: TheProject, request: LookUpBatch) -> Response:
    """One result for each word, in order."""
    return Response(_find(db, project, request.words, request), media_type="application/json")


def _find(db: Session, project: ProjectRow, words: list[str], settings: LookUpSettings) -> bytes:
    """A list of `Found`, in JSON."""
    most = MOST_MATCHES if settings.examples is None else MOST_MATCHES_WITH_EXAMPLES
    if len(words) * settings.limit > most:
        raise TooLarge(f"The words times `limit` are more than the limit of {most:,} matches. Send fewer.")
    options = LookUpOptions(**{name: getattr(settings, name) for name in LookUpOptions.model_fields})
    errors = misreadings(db, project) if settings.mode == "fuzzy" else []
    request = written(project, LookUpWords(words=words, options=options, misreadings=errors))
    found = quick_post(address(project, "look-up"), request)
    return found if settings.examples is None else _with_usage(db, project, found, settings.examples)


def _with_usage(db: Session, project: ProjectRow, content: bytes, examples: int) -> bytes:
    usage_of = cache(lambda form: usage(db, project, form, examples))
    found: list[Found] = adapter(list[Found]).validate_json(content)
    for each in found:
        each.matches[:] = [match.model_copy(update={"usage": usage_of(match.form)}) for match in each.matches]
    return to_json(found)
