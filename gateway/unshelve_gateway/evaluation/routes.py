"""The route of evaluation."""

from fastapi import APIRouter

from unshelve.schemas.evaluation import CommonConfusion, Evaluation, EvaluationRequest
from unshelve_core.error_rates import confusions, error_rates

router = APIRouter(tags=["evaluation"])


@router.post("/evaluate")
def evaluate(request: EvaluationRequest) -> Evaluation:
    """Error rates and the commonest confusions. The texts are compared in NFC, with white space collapsed."""
    pairs = [(request.output, request.truth)]
    rates = error_rates(pairs)
    commonest = [CommonConfusion.model_validate(each) for each in confusions(pairs, request.confusions)]
    return Evaluation(cer=rates.cer, wer=rates.wer, confusions=commonest)
