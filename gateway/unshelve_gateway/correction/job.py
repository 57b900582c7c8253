"""The job that trains a corrector from text pairs alone."""

from unshelve.schemas.jobs import StageScore, TrainingReport
from unshelve_core.error_rates import error_rates
from unshelve_core.messages.ocr import LeftOut
from unshelve_core.messages.postcorrect import Corrector, PreparedPairs, PreparePairs
from unshelve_core.text import decode, split_lines
from unshelve_gateway.correction.lines import correct_lines
from unshelve_gateway.correction.training import compile_automaton, train_corrector
from unshelve_gateway.documents.intake import Upload
from unshelve_gateway.jobs.lifecycle import changing
from unshelve_gateway.jobs.queues import TRAINING, job_workflow
from unshelve_gateway.jobs.tables import JobRow
from unshelve_gateway.jobs.work import Work, working
from unshelve_gateway.pipelines.tables import ModelRow
from unshelve_gateway.projects.tables import ProjectRow
from unshelve_gateway.services import POSTCORRECT
from unshelve_gateway.settings import store

_FIRST_PASS, _IN_USE, _NEW = "first pass", "corrector in use", "corrector"


def lines_of(upload: Upload) -> list[str]:
    return split_lines(decode(upload.small_content(), upload.name))


def new_job(project: ProjectRow, source: Upload, target: Upload, minutes: float) -> JobRow:
    """Too few pairs, or files that do not pair up, are refused here."""
    request = PreparePairs(sources=lines_of(source), targets=lines_of(target))
    pairs = POSTCORRECT.call("POST", "/v1/pairs/prepare", PreparedPairs, request)
    plan = {"source": source.name, "in_use": project.text_corrector}
    job = JobRow(project_id=project.id, kind="train-corrector", plan=plan, seconds_allowed=60 * minutes)
    store().put(job.input_key, pairs.model_dump_json().encode())
    return job


@job_workflow("train-corrector", TRAINING)
def train_text_corrector(job_id: str) -> None:
    with working(job_id) as work:
        pairs = work.input(PreparedPairs)
        in_use = _score_in_use(work, pairs)
        automaton = compile_automaton(work, [pair.target for pair in pairs.training])
        trained = train_corrector(work, pairs.training, pairs.held_out, automaton, work.seconds_left() - 0.5)
        before = StageScore(name=_FIRST_PASS, cer=trained.before.cer, wer=trained.before.wer)
        after = StageScore(name=_NEW, cer=trained.after.cer, wer=trained.after.wer)
        better = trained.helps and all(after.cer <= each.cer for each in in_use)
        kept = _NEW if better else _IN_USE if in_use else _FIRST_PASS
        _finish(work, pairs, trained.corrector, [before, *in_use, after], kept)


def _score_in_use(work: Work, pairs: PreparedPairs) -> list[StageScore]:
    if work.job.plan["in_use"] is None:
        return []
    corrector = Corrector.model_validate(work.job.plan["in_use"])
    sources = [pair.source for pair in pairs.held_out]
    texts = work.step(f"Scoring: {_IN_USE}", lambda: [line.text for line in correct_lines(corrector, sources)])
    rates = error_rates(zip(texts, (pair.target for pair in pairs.held_out), strict=True))
    return [StageScore(name=_IN_USE, cer=rates.cer, wer=rates.wer)]


def _finish(work: Work, pairs: PreparedPairs, corrector: Corrector, stages: list[StageScore], kept: str) -> None:
    source = work.job.plan["source"]
    left_out = [LeftOut(file=f"{source}, line {each.line}", text="", reason=each.reason) for each in pairs.left_out]
    with changing(work.job.id) as (db, job):
        db.add(ModelRow(id=corrector.model, project_id=job.project_id, job_id=job.id, kind="corrector"))
        if kept == _NEW:
            db.get_one(ProjectRow, job.project_id).text_corrector = corrector
        else:
            job.note(f"The new corrector does not beat the {kept} on the held-out lines, so it is not put to use.")
        counts = {"training_lines": len(pairs.training), "held_out_lines": len(pairs.held_out)}
        job.report = TrainingReport(stages=stages, kept=kept, left_out=left_out, **counts)
        job.end("finished")
