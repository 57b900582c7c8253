"""The routes of a project's language model."""

from collections.abc import Iterator
from itertools import groupby
from typing import Annotated

from fastapi import APIRouter, File, Form, UploadFile
from fastapi.responses import StreamingResponse
from pydantic import ValidationError

from unshelve.choices import Layer
from unshelve.connection import path
from unshelve.schemas.documents import PageText
from unshelve_core.errors import Conflict, InvalidInput
from unshelve_core.messages.dictionary import StoredFile
from unshelve_core.messages.language_models import (
    ExportModel,
    LanguageModel,
    Misspelling,
    ModelFormat,
    ModelSettings,
    Prediction,
    Score,
    Text,
    TrainModel,
    Typed,
    Unit,
)
from unshelve_core.store import new_id
from unshelve_core.text import decode
from unshelve_gateway.dependencies import Db, TheProject
from unshelve_gateway.dictionary.calls import download
from unshelve_gateway.documents.layers import texts_of
from unshelve_gateway.documents.routes import as_upload
from unshelve_gateway.projects.tables import ProjectRow
from unshelve_gateway.projects.texts import batches_of_pages
from unshelve_gateway.search.tokens import LINE_END_HYPHEN
from unshelve_gateway.services import LEXICON
from unshelve_gateway.settings import store

router = APIRouter(prefix="/projects/{project}/language-model", tags=["language model"])
_MUTATIONS = 'irish, manx, scottish-gaelic, welsh, breton, or JSON such as {"lenition": {"b": "bh"}}'


@router.put("")
def train_language_model(
    db: Db,
    project: TheProject,
    texts: Annotated[list[UploadFile] | None, File(description="More text, in UTF-8: a paragraph a line.")] = None,
    books: Annotated[Layer, Form(description="The layer of the project's pages to learn from.")] = Layer.HUMAN,
    checked_only: Annotated[bool, Form(description="Of the pages, only the lines that people gave.")] = False,
    order: Annotated[int, Form(ge=1, le=5, description="Of the word n-grams.")] = 3,
    mutations: Annotated[str | None, Form(description=_MUTATIONS)] = None,
) -> LanguageModel:
    """Learn from the project's pages, its dictionary and these texts. The new model takes the old one's place."""
    settings, documents = _settings(order, mutations), dict[str, None]()
    paragraphs = [decode(each.small_content(), each.name) for each in map(as_upload, texts or ())]
    for pages in batches_of_pages(db, project, transcribed=checked_only):
        for page, text in zip(pages, texts_of(db, pages, books), strict=True):
            is_typed = page.transcription and books is Layer.HUMAN
            own = ["\n".join(page.transcription or ())] if is_typed else list(_blocks(text, checked_only))
            paragraphs += (LINE_END_HYPHEN.sub("", block).replace("\n", " ") for block in own)
            documents[page.document_id] = None
    request = TrainModel(texts=paragraphs, dictionary=project.id, orthography=project.orthography, settings=settings)
    model = LEXICON.call("PUT", path("language-models", new_id()), LanguageModel, request)
    old, project.language_model = project.language_model, model.model_copy(update={"documents": list(documents)})
    db.commit()
    if old:
        store().delete_folder(f"language-models/{old.id}")
    return project.language_model


@router.get("")
def get_language_model(project: TheProject) -> LanguageModel:
    if project.language_model is None:
        raise Conflict(f"The project {project.name} has no language model. Make one: `unshelve language-model train`.")
    return project.language_model


@router.post("/score")
def score_text(project: TheProject, request: Text) -> Score:
    """How surprising a text is, in bits a word."""
    return LEXICON.call("POST", _address(project, "score"), Score, request)


@router.post("/predict")
def predict_word(project: TheProject, request: Typed) -> list[Prediction]:
    """For a keyboard: the next word after a space, or else the completions of the word that is being typed."""
    return LEXICON.call("POST", _address(project, "predict"), list[Prediction], request)


@router.post("/check")
def check_spelling(project: TheProject, request: Text) -> list[Misspelling]:
    """Unknown words, and known ones where a near word fits the context far better."""
    return LEXICON.call("POST", _address(project, "check"), list[Misspelling], request)


@router.get("/export/{format}", response_class=StreamingResponse)
def export_language_model(project: TheProject, format: ModelFormat, unit: Unit = "words") -> StreamingResponse:
    request = ExportModel(format=format, unit=unit)
    return download(project, LEXICON.call("POST", _address(project, "export"), StoredFile, request))


def _address(project: ProjectRow, action: str) -> str:
    return path("language-models", get_language_model(project).id, action)


def _settings(order: int, mutations: str | None) -> ModelSettings:
    given = (mutations or "{}").strip()
    try:
        value = ModelSettings.model_validate_json(f'{{"mutations": {given}}}').mutations if "{" in given else given
        return ModelSettings.model_validate({"order": order, "mutations": value})
    except ValidationError as error:
        raise InvalidInput(f"The mutations must be {_MUTATIONS}.") from error


def _blocks(page: PageText, checked_only: bool) -> Iterator[str]:
    """Lines that follow each other in one region."""
    lines = zip(page.layout.lines if page.layout else [], page.lines, page.layers, strict=True)
    for (_, is_wanted), own in groupby(
        lines, lambda each: (each[0].region, each[2] is Layer.HUMAN or not checked_only)
    ):
        if is_wanted:
            yield "\n".join(text.text for _, text, _ in own)
