"""The synth service's messages about OCR noise."""

from typing import Literal

from pydantic import Field

from unshelve_core.messages import StoreId
from unshelve_core.messages.postcorrect import Pair
from unshelve_core.page import Frozen


class NoiseRun(Frozen):
    """A run (`PUT /v1/runs/{id}`) that learns an engine's confusions and makes noisy/clean pairs with them.

    The result is a `NoisyPairs`. Leave held-out lines out of both `pairs` and `texts`.
    """

    kind: Literal["noise"] = "noise"
    pairs: list[Pair] = Field(min_length=1, description="The engine's readings with their truth.")
    texts: list[str] = Field(default=[], description="More clean text to corrupt, beside the targets of `pairs`.")
    count: int = Field(default=100_000, ge=1, le=1_000_000)
    seconds: float = Field(gt=0, description="Fewer pairs are made if this time runs out.")
    seed: int = 0


class NoisyPairs(Frozen):
    id: StoreId = Field(description="The pairs are `pair-sets/ID` in the store.")
    count: int
