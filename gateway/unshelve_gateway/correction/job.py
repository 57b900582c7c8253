"""The job that trains a corrector from text alone."""

from unshelve.schemas.jobs import StageScore, TrainingReport
from unshelve_core.error_rates import ErrorRates, error_rates
from unshelve_core.messages.ocr import LeftOut
from unshelve_core.messages.postcorrect import Corrector, PreparedPairs, best_round
from unshelve_gateway.correction.lines import correct_lines
from unshelve_gateway.correction.material import Material
from unshelve_gateway.correction.rounds import learn_held_out, train_in_rounds
from unshelve_gateway.jobs.lifecycle import changing
from unshelve_gateway.jobs.queues import TRAINING, job_workflow
from unshelve_gateway.jobs.tables import JobRow
from unshelve_gateway.jobs.work import Work, working
from unshelve_gateway.pipelines.tables import ModelRow
from unshelve_gateway.projects.tables import ProjectRow
from unshelve_gateway.settings import store

_FIRST_PASS, _IN_USE, _SUPERVISED = "first pass", "corrector in use", "corrector"


def new_job(project: ProjectRow, material: Material, minutes: float) -> JobRow:
    plan = {"in_use": project.text_corrector}
    job = JobRow(project_id=project.id, kind="train-corrector", plan=plan, seconds_allowed=60 * minutes)
    if material.word_list:
        job.note(f"Entries of the word list and the dictionary that join the counts: {len(material.word_list):,}.")
    store().put(job.input_key, material.model_dump_json().encode())
    return job


@job_workflow("train-corrector", TRAINING)
def train_text_corrector(job_id: str) -> None:
    with working(job_id) as work:
        material = work.input(Material)
        in_use = _score_in_use(work, material.pairs)
        trained = {
            f"corrector, self-training round {number}" if number else _SUPERVISED: model
            for number, model in enumerate(train_in_rounds(work, material))
        }
        best = list(trained)[best_round(list(trained.values()))]
        winner, correctors = trained[best], [each.corrector for each in trained.values()]
        rates = {_FIRST_PASS: winner.before, **in_use, **{name: each.after for name, each in trained.items()}}
        if winner.helps and all(winner.after.cer <= rival.cer for rival in in_use.values()):
            final = learn_held_out(work, material, winner.corrector, len(trained), is_self_trained=best != _SUPERVISED)
            _finish(work, correctors, final, _report(material, rates, best))
        else:
            rival = _IN_USE if winner.helps else _FIRST_PASS
            work.note(f"The new corrector does not beat the {rival} on the held-out lines, so it is not put to use.")
            _finish(work, correctors, None, _report(material, rates, _IN_USE if in_use else _FIRST_PASS))


def _score_in_use(work: Work, pairs: PreparedPairs) -> dict[str, ErrorRates]:
    if work.job.plan["in_use"] is None:
        return {}
    corrector = Corrector.model_validate(work.job.plan["in_use"])
    sources, targets, seconds = zip(*pairs.held_out, strict=True)
    texts = (line.text for line in correct_lines(corrector.judged_as or corrector, sources, seconds))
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


def _finish(work: Work, made: list[Corrector], to_use: Corrector | None, report: TrainingReport) -> None:
    with changing(work.job.id) as (db, job):
        for model in {corrector.model for corrector in (*made, to_use) if corrector}:
            db.add(ModelRow(id=model, project_id=job.project_id, job_id=job.id, kind="corrector"))
        if to_use:
            db.get_one(ProjectRow, job.project_id).text_corrector = to_use
        job.report = report
        job.end("finished")
