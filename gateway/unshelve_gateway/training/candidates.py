"""The candidate pipelines: scoring them on held-out lines, and keeping the best."""

from collections.abc import Sequence
from dataclasses import dataclass

from unshelve.schemas.jobs import StageScore, TrainingReport
from unshelve_core.error_rates import ErrorRates, error_rates
from unshelve_core.messages.ocr import GroundTruth, HeldOutReading, LeftOut, ReadHeldOut
from unshelve_gateway.correction.lines import correct_lines
from unshelve_gateway.jobs.lifecycle import changing
from unshelve_gateway.pipelines.choice import Stages
from unshelve_gateway.pipelines.tables import ModelRow, PipelineRow
from unshelve_gateway.projects.tables import ProjectRow
from unshelve_gateway.services import OCR

IN_USE = "as before this training"


@dataclass(frozen=True)
class Candidate:
    name: str
    stages: Stages
    readings: list[str]
    """Of the held-out lines."""
    rates: ErrorRates


def score(name: str, stages: Stages, truth: GroundTruth) -> Candidate:
    request = ReadHeldOut(ground_truth=truth.id, reader=stages.reader)
    readings = OCR.call("POST", "/v1/held-out/read", HeldOutReading, request).texts
    if stages.corrector:
        readings = [line.text for line in correct_lines(stages.corrector, readings)]
    return Candidate(name, stages, readings, error_rates(zip(readings, truth.held_out, strict=True)))


def best(candidates: Sequence[Candidate]) -> Candidate:
    """The fewest character errors. A tie goes to the faster, and then to the later."""
    return min(reversed(candidates), key=lambda each: (each.rates.character_errors, _slowness(each.stages)))


def _slowness(stages: Stages) -> tuple[bool, bool]:
    """By what a pipeline is made of, since timings of a few lines are mostly noise. A lexicon costs next to nothing."""
    return stages.reader.engine != "recognizer", stages.corrector is not None


def keep_best(job_id: str, candidates: Sequence[Candidate], truth: GroundTruth, left_out: list[LeftOut]) -> None:
    """Save the new pipelines and their models, put the best to use, and end the job, all at once."""
    kept = best(candidates)
    with changing(job_id) as (db, job):
        new = [each for each in candidates if each.name != IN_USE]
        for number, each in enumerate(new, 1):
            pipeline = _as_row(each, f"{job.id[:12]}-{number}", job.project_id, job.id)
            db.add(pipeline)
            if each is kept:
                db.get_one(ProjectRow, job.project_id).pipeline_id = pipeline.id
        models = {each.stages.reader.recognizer: "recognizer" for each in new}
        models |= {each.stages.corrector.model: "corrector" for each in new if each.stages.corrector}
        db.add_all(
            ModelRow(id=id, project_id=job.project_id, job_id=job.id, kind=kind) for id, kind in models.items() if id
        )
        job.report = TrainingReport(
            stages=[StageScore(name=each.name, cer=each.rates.cer, wer=each.rates.wer) for each in candidates],
            kept=kept.name,
            training_lines=len(truth.training),
            held_out_lines=len(truth.held_out),
            left_out=left_out,
        )
        job.end("finished")


def _as_row(candidate: Candidate, pipeline_id: str, project_id: str, job_id: str) -> PipelineRow:
    return PipelineRow(
        id=pipeline_id,
        project_id=project_id,
        job_id=job_id,
        name=candidate.name,
        reader=candidate.stages.reader,
        corrector=candidate.stages.corrector,
        cer=candidate.rates.cer,
        wer=candidate.rates.wer,
    )
