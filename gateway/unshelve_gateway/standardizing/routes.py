"""The routes of standard spelling."""

from typing import Annotated

from fastapi import APIRouter, File, Form, UploadFile

from unshelve.connection import path
from unshelve.schemas import lexicon
from unshelve.schemas.jobs import Job, Minutes
from unshelve_core.errors import Conflict, InvalidInput
from unshelve_core.messages.standardizing import CompiledRules, Examples, Pairs, PairTable, ReadPairs, Standardizer
from unshelve_gateway.dependencies import Db, TheProject
from unshelve_gateway.dictionary.calls import headwords, stored
from unshelve_gateway.jobs.once import DbOnce
from unshelve_gateway.jobs.queues import submit
from unshelve_gateway.jobs.tables import JobRow
from unshelve_gateway.projects.tables import ProjectRow
from unshelve_gateway.services import LEXICON
from unshelve_gateway.settings import store
from unshelve_gateway.standardizing import jobs  # noqa: F401  It registers the workflows.
from unshelve_gateway.standardizing.convert import standard_text
from unshelve_gateway.standardizing.layer import remove_layers

router = APIRouter(prefix="/projects/{project}", tags=["standard spelling"])
_Columns = Annotated[
    str | None, Form(max_length=500, description="The old and the standard column, by name or number: `1,3`.")
]


@router.post("/jobs/standardize", status_code=202)
def start_standardizing(
    db: DbOnce,
    project: TheProject,
    rules: Annotated[UploadFile | None, File(description="A table: an old spelling, and what it becomes.")] = None,
    columns: _Columns = None,
) -> Job:
    """Write every page's `standardized` layer, by these rules from now on, or else by the project's standardizer.

    Rules apply in NFD, from the left, the longest first, in one pass. They disregard capitals, and keep them.
    """
    job = JobRow(project_id=project.id, kind="standardize")
    if rules:
        table = _read(rules, columns)
        address = path("standardizers", job.id, "rules")
        compiled = LEXICON.call("PUT", address, CompiledRules, Pairs(pairs=table.pairs))
        project.standardizer, job.notes = compiled.standardizer, table.notes + compiled.notes
    _standardizer_of(project)
    return submit(db, job)


@router.post("/jobs/train-standardizer", status_code=202)
def start_training_a_standardizer(
    db: DbOnce,
    project: TheProject,
    pairs: Annotated[UploadFile, File(description="A table of old words and their standard forms.")],
    columns: _Columns = None,
    minutes: Annotated[Minutes, Form()] = 5,
) -> Job:
    """Learn the standard spelling from examples, and then write every page's `standardized` layer.

    Pairs in the order of a text also teach context. The dictionary's headwords count as standard words.
    """
    table = _read(pairs, columns)
    job = JobRow(project_id=project.id, kind="train-standardizer", seconds_allowed=60 * minutes, notes=table.notes)
    if uneven := sum(not new or 1 < len(old.split()) != len(new.split()) for old, new in table.pairs):
        job.note(f"{uneven:,} pairs were left out, since their words cannot be paired one by one.")
    examples = Examples(pairs=table.pairs, orthography=project.orthography, word_list=headwords(project))
    store().put(job.input_key, LEXICON.send("PUT", path("standardizers", job.id, "learned"), examples).content)
    return submit(db, job)


@router.get("/standardizer")
def get_standardizer(project: TheProject) -> lexicon.Standardizer:
    return lexicon.Standardizer.model_validate(_standardizer_of(project))


@router.delete("/standardizer", status_code=204)
def remove_standardizer(db: Db, project: TheProject) -> None:
    """The pages lose their `standardized` layer."""
    project.standardizer = None
    remove_layers(db, project)
    db.commit()


@router.post("/standardize")
def standardize_lines(project: TheProject, request: lexicon.StandardizeRequest) -> list[str]:
    """One line for each line. They are read as one running text."""
    return standard_text(_standardizer_of(project), request.lines)


def _standardizer_of(project: ProjectRow) -> Standardizer:
    if project.standardizer is None:
        raise Conflict(
            f"The project {project.name} has no standardizer. Give it one with `unshelve spelling rules` or `learn`."
        )
    return project.standardizer


def _read(file: UploadFile, columns: str | None) -> PairTable:
    names = [name.strip() for name in columns.split(",")] if columns else None
    if names and len(names) != 2:
        raise InvalidInput("Name two columns, the old and the standard one, as in `1,3` or `Boas,Umista`.")
    with stored([file]) as (kept,):
        return LEXICON.call(
            "POST", "/v1/pairs/read", PairTable, ReadPairs.model_validate({"file": kept, "columns": names})
        )
