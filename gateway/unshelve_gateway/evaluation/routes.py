"""The route of evaluation."""

from fastapi import APIRouter

from unshelve.schemas.evaluation import CommonConfusion, Evaluation, EvaluationRequest
from unshelve_core.error_rates import confusions, error_rates
from unshelve_gateway.dependencies import Db
from unshelve_gateway.projects.tables import find_project

router = APIRouter(tags=["evaluation"])


@router.post("/evaluate")
def evaluate(db: Db, request: EvaluationRequest) -> Evaluation:
    """Error rates and the commonest confusions. The texts are compared in NFC, with white space collapsed."""
    merged = find_project(db, request.project).writing.merged if request.project else str
    pairs = [(merged(request.output), merged(request.truth))]
    rates = error_rates(pairs)
    commonest = [CommonConfusion.model_validate(each) for each in confusions(pairs, request.confusions)]
    return Evaluation(cer=rates.cer, wer=rates.wer, confusions=commonest)
