"""The training job: align, count words, render lines, train a recognizer and a corrector, keep the best pipeline.

The recognizer gets all the time that the other stages leave.
"""

from collections.abc import Iterator

from unshelve_core.errors import InvalidInput, NotInstalled, UnknownLanguage
from unshelve_core.messages.ocr import AlignRun, GroundTruth, Reader, RecognizerRun, TrainedRecognizer
from unshelve_core.messages.postcorrect import MINIMUM_PAIRS, Pair
from unshelve_core.messages.synth import RenderedLines, RenderRun
from unshelve_core.page import Frozen
from unshelve_gateway.correction.training import compile_automaton, train_corrector
from unshelve_gateway.jobs.queues import TRAINING, job_workflow
from unshelve_gateway.jobs.work import Work, working
from unshelve_gateway.pipelines.choice import Stages
from unshelve_gateway.services import OCR, SYNTH
from unshelve_gateway.training.candidates import IN_USE, Candidate, best, keep_best, score
from unshelve_gateway.training.material import Material

# Shares of the job's time.
_ALIGNING_AT_MOST = 0.25
_RENDERING = 0.04
_CORRECTOR = 0.04
_SCORING = 0.005

_LEAST_SCORING_SECONDS = 2.5
_LEAST_CORRECTOR_SECONDS = 8
_LEAST_JOB_SECONDS_FOR_CORRECTOR = 50
_LEAST_WRONG_LINES = 10


class TrainingPlan(Frozen):
    language: str
    in_use: Stages


@job_workflow("train", TRAINING)
def train(job_id: str) -> None:
    with working(job_id) as work:
        material = work.input(Material)
        aligning = AlignRun(pages=material.transcribed, seconds=_ALIGNING_AT_MOST * work.seconds_allowed)
        truth = work.run("Aligning the transcriptions", OCR, aligning, GroundTruth)
        automaton = compile_automaton(work, truth.training)
        rendered = _render(work, truth)
        baselines = list(_baselines(work, truth))
        seconds = max(work.seconds_left() - _scoring_seconds(work) - _corrector_seconds(work), 1)
        spec = RecognizerRun(
            ground_truth=truth.id, rendered=rendered, unlabeled=material.unlabeled, automaton=automaton, seconds=seconds
        )
        trained = work.run("Training the recognizer", OCR, spec, TrainedRecognizer)
        learned = list(_recognizers(work, truth, trained, automaton))
        learned += _corrected(work, truth, trained, best(learned), automaton)
        keep_best(job_id, baselines + learned, truth, material.left_out + truth.left_out + trained.left_out)


def _scoring_seconds(work: Work) -> float:
    return _LEAST_SCORING_SECONDS + _SCORING * work.seconds_allowed


def _corrector_seconds(work: Work) -> float:
    if work.seconds_allowed < _LEAST_JOB_SECONDS_FOR_CORRECTOR:
        return 0
    return max(_CORRECTOR * work.seconds_allowed, _LEAST_CORRECTOR_SECONDS)


def _render(work: Work, truth: GroundTruth) -> str | None:
    spec = RenderRun(texts=truth.training, seconds=max(_RENDERING * work.seconds_allowed, 2))
    try:
        rendered = work.run("Rendering lines", SYNTH, spec, RenderedLines)
    except (NotInstalled, InvalidInput) as error:
        work.note(f"Training goes on without rendered lines. {error}")
        return None
    if rendered.missing:
        work.note(f"No installed font has {' '.join(rendered.missing)}, so only the scans can teach them.")
    return rendered.id if rendered.count else None


def _score(work: Work, name: str, stages: Stages, truth: GroundTruth) -> Candidate:
    return work.step(f"Scoring: {name}", lambda: score(name, stages, truth))


def _baselines(work: Work, truth: GroundTruth) -> Iterator[Candidate]:
    plan = TrainingPlan.model_validate(work.job.plan)
    stock = Stages(reader=Reader(engine="tesseract", language=plan.language))
    for stages, name in {plan.in_use: IN_USE, stock: f"tesseract {plan.language}"}.items():
        try:
            yield _score(work, name, stages, truth)
        except (NotInstalled, UnknownLanguage) as error:
            work.note(f"Not scored: {name}. {error}")


def _recognizers(
    work: Work, truth: GroundTruth, trained: TrainedRecognizer, automaton: str | None
) -> Iterator[Candidate]:
    alone = Reader(engine="recognizer", recognizer=trained.model)
    yield _score(work, "recognizer", Stages(reader=alone), truth)
    if automaton and trained.lexicon_weight:
        reader = alone.model_copy(update={"automaton": automaton, "lexicon_weight": trained.lexicon_weight})
        yield _score(work, "recognizer + lexicon", Stages(reader=reader), truth)
    elif automaton:
        work.note("The lexicon did not help the recognizer on the held-out lines, so it is not used.")


def _corrected(
    work: Work, truth: GroundTruth, trained: TrainedRecognizer, first: Candidate, automaton: str | None
) -> list[Candidate]:
    """`first`, followed by a corrector that learns from lines which the recognizer had not yet seen."""
    pairs = [Pair(*pair) for pair in trained.unseen_pairs]
    seconds = work.seconds_left() - _scoring_seconds(work) / 2
    if reason := _why_no_corrector(work, pairs, first, seconds):
        work.note(f"No corrector was trained: {reason}.")
        return []
    held_out = [Pair(*pair) for pair in zip(first.readings, truth.held_out, strict=True)]
    result = train_corrector(work, pairs, held_out, automaton, min(seconds, _corrector_seconds(work)), truth.training)
    stages = Stages(reader=first.stages.reader, corrector=result.corrector)
    return [_score(work, f"{first.name} + corrector", stages, truth)]


def _why_no_corrector(work: Work, pairs: list[Pair], first: Candidate, seconds_left: float) -> str | None:
    wrong = sum(pair.source != pair.target for pair in pairs)
    if not _corrector_seconds(work) or seconds_left < _LEAST_CORRECTOR_SECONDS - 2:
        return "the time limit leaves no room for one"
    if not first.rates.character_errors:
        return "the recognizer reads the held-out lines without an error"
    if len(pairs) < MINIMUM_PAIRS or wrong < _LEAST_WRONG_LINES:
        return (
            f"it needs {MINIMUM_PAIRS} lines that the recognizer read before it had trained on them, "
            f"{_LEAST_WRONG_LINES} of them with errors, and there are {len(pairs)} and {wrong}"
        )
    return None
