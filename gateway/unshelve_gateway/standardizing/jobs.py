"""The jobs that give a project a standardizer, and its pages their standardized layer."""

from functools import partial

from unshelve.connection import path
from unshelve.schemas.jobs import StageScore, TrainingReport
from unshelve_core.messages.postcorrect import CorrectorRun, TrainedCorrector
from unshelve_core.messages.standardizing import Lesson, Standardizer, Tuned, Words
from unshelve_gateway.correction.training import compile_automaton
from unshelve_gateway.jobs.lifecycle import changing
from unshelve_gateway.jobs.queues import TRAINING, job_workflow
from unshelve_gateway.jobs.work import Work, working
from unshelve_gateway.pipelines.tables import ModelRow
from unshelve_gateway.projects.tables import ProjectRow
from unshelve_gateway.services import LEXICON, POSTCORRECT
from unshelve_gateway.standardizing.convert import guesses
from unshelve_gateway.standardizing.layer import page_batches, write_batch

_SHARE_TO_TUNE, _SECONDS_TO_TUNE = 0.04, 2


@job_workflow("standardize")
def standardize(job_id: str) -> None:
    with working(job_id) as work:
        _write_layers(work)


@job_workflow("train-standardizer", TRAINING)
def train_standardizer(job_id: str) -> None:
    """Its standardizer has the job's id. The time limit is that of learning: converting the pages follows it."""
    with working(job_id) as work:
        lesson = work.input(Lesson)
        automaton = compile_automaton(work, [], lesson.standard_words)
        seconds = max(work.seconds_left() - _SECONDS_TO_TUNE - _SHARE_TO_TUNE * work.seconds_allowed, 1)
        spec = CorrectorRun(training=lesson.training, held_out=lesson.held_out, automaton=automaton, seconds=seconds)
        trained = work.run("Training the corrector", POSTCORRECT, spec, TrainedCorrector) if lesson.training else None
        work.step("Weighing the guesses", partial(_put_to_use, work, lesson, trained))
        _write_layers(work)


def _put_to_use(work: Work, lesson: Lesson, trained: TrainedCorrector | None) -> None:
    corrector = trained.corrector if trained else None
    request = Words(guesses=guesses(corrector, list(dict.fromkeys(pair.source for pair in lesson.held_out))))
    tuned = LEXICON.call("POST", path("standardizers", work.job.id, "learned", "tune"), Tuned, request)
    stages = [StageScore(name=name, cer=cer, wer=wer) for name, (cer, wer) in tuned.errors.items()]
    *_, remembered, whole = stages
    kept, corrector = (whole, corrector) if whole.wer <= remembered.wer else (remembered, None)
    with changing(work.job.id) as (db, job):
        standardizer = Standardizer(id=job.id, kind="learned", size=tuned.remembered, corrector=corrector)
        db.get_one(ProjectRow, job.project_id).standardizer = standardizer
        if trained:
            db.merge(ModelRow(id=trained.corrector.model, project_id=job.project_id, job_id=job.id, kind="corrector"))
        job.report = TrainingReport(
            stages=stages,
            kept=kept.name,
            training_lines=tuned.training_words,
            held_out_lines=tuned.held_out_words,
            left_out=[],
        )


def _write_layers(work: Work) -> None:
    batches = work.step("Listing the pages", partial(page_batches, work.job.project_id))
    for number, pages in enumerate(batches):
        work.step(
            f"Converting the pages: {number / len(batches):.0%}", partial(write_batch, work.job.project_id, pages)
        )
    with changing(work.job.id) as (_, job):
        job.end("finished")
