"""The routes of text correction."""

from typing import Annotated

from fastapi import APIRouter, File, Form, Response, UploadFile

from unshelve.schemas.correction import CorrectedLine, CorrectRequest
from unshelve.schemas.jobs import Job, Minutes
from unshelve_core.errors import InvalidInput
from unshelve_core.messages.postcorrect import Architecture, PreparedPairs, PreparePairs
from unshelve_core.parallel import line_by_line
from unshelve_core.text import decode, split_lines
from unshelve_gateway.correction.job import new_job
from unshelve_gateway.correction.lines import correct_lines, corrector_of
from unshelve_gateway.correction.markup.files import correct_markup, is_markup
from unshelve_gateway.correction.material import Material, lines_of, listed_words, unlabeled_lines
from unshelve_gateway.dependencies import Db, TheProject
from unshelve_gateway.dictionary.calls import headwords
from unshelve_gateway.documents.intake import Upload
from unshelve_gateway.documents.routes import as_upload
from unshelve_gateway.jobs.once import DbOnce
from unshelve_gateway.jobs.queues import submit
from unshelve_gateway.services import POSTCORRECT

router = APIRouter(prefix="/projects/{project}", tags=["correction"])

_SecondSource = Annotated[
    UploadFile | None, File(description="For each line its translation, another engine's reading, or an empty line.")
]


@router.post("/jobs/train-corrector", status_code=202)
def start_training_a_corrector(
    db: DbOnce,
    project: TheProject,
    source: Annotated[UploadFile, File(description="Lines as an OCR engine read them, in UTF-8.")],
    target: Annotated[UploadFile, File(description="The same lines, corrected.")],
    unlabeled: Annotated[UploadFile | None, File(description="More of the engine's lines, to self-train on.")] = None,
    word_list: Annotated[UploadFile | None, File(description="A word, or a headword and its gloss, a line.")] = None,
    second_source: _SecondSource = None,
    architecture: Annotated[Architecture | None, Form(description="`edit`; with a second source `attention`.")] = None,
    share_attention: Annotated[bool, Form(description="One set of attention weights serves both sources.")] = False,
    align: Annotated[bool, Form(description="The target is the same pages with other line breaks.")] = False,
    minutes: Annotated[Minutes, Form()] = 5,
) -> Job:
    """Learn an engine's errors from text alone. The corrector serves `correct`, and is never applied to scans.

    The headwords of the project's dictionary join the word counts.
    Too few pairs, or files that do not pair up, are refused at once.
    """
    if second_source and architecture == "edit":
        raise InvalidInput("Only the architecture `attention` reads a second source. Leave out one or the other.")
    sources, targets, seconds = (lines_of(_optional(file)) for file in (source, target, second_source))
    request = PreparePairs(sources=sources, targets=targets, second_sources=seconds, align=align)
    material = Material(
        source_name=as_upload(source).name,
        pairs=POSTCORRECT.call("POST", "/v1/pairs/prepare", PreparedPairs, request),
        unlabeled=unlabeled_lines(_optional(unlabeled)),
        word_list=listed_words(_optional(word_list)) + headwords(project),
        architecture=architecture or ("attention" if second_source else "edit"),
        share_attention=share_attention,
    )
    return submit(db, new_job(project, material, minutes))


@router.post("/correct")
def correct(db: Db, project: TheProject, request: CorrectRequest) -> list[CorrectedLine]:
    """One corrected line for each line, with its edits, and on request its n best candidates."""
    seconds = line_by_line(request.lines, request.second_sources, "second source") if request.second_sources else []
    corrections = correct_lines(corrector_of(db, project), request.lines, seconds, request.n_best)
    return [CorrectedLine.model_validate(line) for line in corrections]


@router.post(
    "/correct/file", response_class=Response, responses={200: {"content": {"text/plain": {}, "application/xml": {}}}}
)
def correct_file(
    db: Db,
    project: TheProject,
    file: Annotated[UploadFile, File(description="UTF-8 text, or ALTO or PAGE (`.xml`), or hOCR (`.hocr`, `.html`).")],
    second_source: _SecondSource = None,
) -> Response:
    """The same format comes back. Text has one line out for each line in, and word boxes follow the edits."""
    corrector, upload = corrector_of(db, project), as_upload(file)
    content, seconds = upload.small_content(), lines_of(_optional(second_source))
    if is_markup(content, upload.name):
        if second_source:
            raise InvalidInput("A second source goes with plain text only.")
        # It is the user's own markup, which a browser must save and not show as one of the gateway's pages.
        headers = {"Content-Disposition": "attachment"}
        corrected, media_type = correct_markup(corrector, content, upload.name)
        return Response(corrected, headers=headers, media_type=media_type)
    lines = split_lines(decode(content, upload.name))
    corrections = correct_lines(corrector, lines, line_by_line(lines, seconds, "second source") if seconds else [])
    return Response("".join(f"{line.text}\n" for line in corrections), media_type="text/plain")


def _optional(file: UploadFile | None) -> Upload | None:
    return as_upload(file) if file else None
