"""The routes of look-up."""

from functools import cache
from typing import Annotated

from fastapi import APIRouter, Query, Response
from sqlmodel import Session

from unshelve.schemas.lexicon import MOST_MATCHES, MOST_MATCHES_WITH_EXAMPLES, LookUpBatch, LookUpQuery, LookUpSettings
from unshelve_core.errors import TooLarge
from unshelve_core.messages.dictionary import Found, LookUpOptions, LookUpWords
from unshelve_gateway.dependencies import Db, TheProject
from unshelve_gateway.dictionary.books import misreadings, usage
from unshelve_gateway.dictionary.calls import call
from unshelve_gateway.projects.tables import ProjectRow

router = APIRouter(prefix="/projects/{project}/lexicon", tags=["lexicon"])


@router.get("/lookup", response_model=Found)
def look_up(db: Db, project: TheProject, query: Annotated[LookUpQuery, Query()]) -> Response:
    """The entries of a word. Case, Unicode form and the orthography's equal spellings make no difference.

    `blind` also disregards diacritics. `fuzzy` finds the nearest forms, and charges less for a diacritic and for the
    errors that people have corrected in this project's pages. `gloss` goes from a gloss or definition to headwords.
    """
    (found,) = _find(db, project, [query.word], query)
    db.close()  # This and the ready reply each spare FastAPI a change of thread.
    return Response(found.model_dump_json(), media_type="application/json")


@router.post("/lookup")
def look_up_many(db: Db, project: TheProject, request: LookUpBatch) -> list[Found]:
    """One result for each word, in order."""
    return _find(db, project, request.words, request)


def _find(db: Session, project: ProjectRow, words: list[str], settings: LookUpSettings) -> list[Found]:
    most = MOST_MATCHES if settings.examples is None else MOST_MATCHES_WITH_EXAMPLES
    if len(words) * settings.limit > most:
        raise TooLarge(f"The words times `limit` are more than the limit of {most:,} matches. Send fewer.")
    options = LookUpOptions(**{name: getattr(settings, name) for name in LookUpOptions.model_fields})
    errors = misreadings(db, project) if settings.mode == "fuzzy" else []
    found = call(project, list[Found], LookUpWords(words=words, options=options, misreadings=errors), "look-up")
    if (examples := settings.examples) is not None:
        usage_of = cache(lambda form: usage(db, project, form, examples))
        for each in found:
            each.matches[:] = [match.model_copy(update={"usage": usage_of(match.form)}) for match in each.matches]
    return found
