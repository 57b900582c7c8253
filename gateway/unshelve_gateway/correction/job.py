"""The job that trains a corrector from text alone."""

from unshelve.schemas.jobs import StageScore, TrainingReport
from unshelve_core.error_rates import ErrorRates, error_rates
from unshelve_core.messages.ocr import LeftOut
from unshelve_core.messages.postcorrect import Corrector, PreparedPairs, TrainedCorrector
from unshelve_gateway.correction.lines import correct_lines
from unshelve_gateway.correction.material import Material
from unshelve_gateway.correction.rounds import train_in_rounds
from unshelve_gateway.jobs.lifecycle import changing
from unshelve_gateway.jobs.queues import TRAINING, job_workflow
from unshelve_gateway.jobs.tables import JobRow
from unshelve_gateway.jobs.work import Work, working
from unshelve_gateway.pipelines.tables import ModelRow
from unshelve_gateway.projects.tables import ProjectRow
from unshelve_gateway.settings import store

_FIRST_PASS, _IN_USE = "first pass", "corrector in use"


def new_job(project: ProjectRow, material: Material, minutes: float) -> JobRow:
    plan = {"in_use": project.text_corrector}
    job = JobRow(project_id=project.id, kind="train-corrector", plan=plan, seconds_allowed=60 * minutes)
    store().put(job.input_key, material.model_dump_json().encode())
    return job


@job_workflow("train-corrector", TRAINING)
def train_text_corrector(job_id: str) -> None:
    with working(job_id) as work:
        material = work.input(Material)
        in_use = _score_in_use(work, material.pairs)
        trained = {
            f"corrector, self-training round {number}" if number else "corrector": model
            for number, model in enumerate(train_in_rounds(work, material))
        }
        best = min(trained, key=lambda name: trained[name].after.cer)
        if trained[best].helps and all(trained[best].after.cer <= rates.cer for rates in in_use.values()):
            kept = best
        else:
            kept = _IN_USE if in_use else _FIRST_PASS
            rival = _IN_USE if trained[best].helps else _FIRST_PASS
            work.note(f"The new corrector does not beat the {rival} on the held-out lines, so it is not put to use.")
        rates = {_FIRST_PASS: trained[best].before, **in_use, **{name: each.after for name, each in trained.items()}}
        _finish(work, trained, _report(material, rates, kept))


def _score_in_use(work: Work, pairs: PreparedPairs) -> dict[str, ErrorRates]:
    if work.job.plan["in_use"] is None:
        return {}
    corrector = Corrector.model_validate(work.job.plan["in_use"])
    sources, targets, seconds = zip(*pairs.held_out, strict=True)
    texts = (line.text for line in correct_lines(corrector, sources, seconds))
    return {_IN_USE: work.step(f"Scoring: {_IN_USE}", lambda: error_rates(zip(texts, targets, strict=True)))}


def _report(material: Material, rates: dict[str, ErrorRates], kept: str) -> TrainingReport:
    pairs, name = material.pairs, material.source_name
    return TrainingReport(
        stages=[StageScore(name=stage, cer=each.cer, wer=each.wer) for stage, each in rates.items()],
        kept=kept,
        training_lines=len(pairs.training),
        held_out_lines=len(pairs.held_out),
        left_out=[LeftOut(file=f"{name}, line {each.line}", text="", reason=each.reason) for each in pairs.left_out],
    )


def _finish(work: Work, trained: dict[str, TrainedCorrector], report: TrainingReport) -> None:
    with changing(work.job.id) as (db, job):
        for model in trained.values():
            db.add(ModelRow(id=model.corrector.model, project_id=job.project_id, job_id=job.id, kind="corrector"))
        if report.kept in trained:
            db.get_one(ProjectRow, job.project_id).text_corrector = trained[report.kept].corrector
        job.report = report
        job.end("finished")
